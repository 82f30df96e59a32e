package workloads

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Repositories returns the store of a cluster's Helm repositories.
func Repositories(c *shared.Clients, clusterID string) shared.Collection {
	col := workloads(c, clusterID, "catalog.cattle.io.clusterrepos")
	col.ListedAs = shared.NativeResource(clusterID, "catalog.cattle.io/v1", "ClusterRepo")
	col.Ready = RepositoryDownloaded
	return col
}

// RepositoryDownloaded reports whether Rancher has fetched the index at the repository's present address, or why it
// could not. A disabled repository counts as downloaded, since Rancher never fetches it.
func RepositoryDownloaded(repo wire.Object) (bool, error) {
	if repo.String("spec.enabled") == "false" {
		return true, nil
	}
	// Until Rancher has seen the present spec, the conditions are about the previous address.
	if repo.Int("status.observedGeneration") < repo.Int("metadata.generation") {
		return false, nil
	}
	kind := "Downloaded"
	if strings.HasPrefix(repo.String("spec.url"), "oci://") {
		kind = "OCIDownloaded"
	}
	condition := repo.Condition(kind)
	if condition.String("status") == "False" {
		return false, fmt.Errorf("the index of repository %q could not be downloaded: %s. "+
			"Check the repository's url or git_repo, secret_name and ca_bundle",
			repo.String("id"), strings.TrimSuffix(condition.String("message"), "."))
	}
	return condition.String("status") == "True", nil
}

// findChart returns the metadata of a release's chart. Rancher downloads an index only once an hour by default,
// so a chart or a version that the index lacks is looked up again after one refresh.
func findChart(ctx context.Context, c *shared.Clients, clusterID string, r *Release) (wire.Object, error) {
	repo, err := awaitRepository(ctx, c, clusterID, r.Repo)
	if err != nil {
		return nil, err
	}
	chart, lookupErr := chartInfo(ctx, c, clusterID, r.Repo, r.Chart, r.Version)
	if !isChartUnknown(lookupErr) {
		return chart, lookupErr
	}
	if err := refreshOnce(ctx, c, clusterID, repo); err != nil {
		return nil, fmt.Errorf("%w. The repository's index may be out of date, and refreshing it failed: %w",
			lookupErr, err)
	}
	// Rancher answers from a cache, which gets the new index a moment after the repository's status.
	err = c.WaitBriefly(ctx, "the new index", indexLag, func(ctx context.Context) (bool, error) {
		chart, lookupErr = chartInfo(ctx, c, clusterID, r.Repo, r.Chart, r.Version)
		return !isChartUnknown(lookupErr), nil
	})
	return chart, cmp.Or(err, lookupErr)
}

// indexLag is how long a chart that a refreshed index seems to lack is asked for.
const indexLag = time.Second

// refreshOnce refreshes a repository, unless that has happened since the caller read it. Parallel installs from one
// stale index thus share one download.
func refreshOnce(ctx context.Context, c *shared.Clients, clusterID string, seen wire.Object) error {
	name := seen.String("metadata.name")
	unlock, err := c.Lock(ctx, "refresh "+WorkloadID(clusterID, "", name))
	if err != nil {
		return err
	}
	defer unlock()
	current, err := awaitRepository(ctx, c, clusterID, name)
	if err != nil || current.String("spec.forceUpdate") != seen.String("spec.forceUpdate") {
		return err
	}
	return RefreshRepository(ctx, c, clusterID, name)
}

// awaitRepository returns a repository, once charts can be taken from it.
func awaitRepository(ctx context.Context, c *shared.Clients, clusterID, name string) (wire.Object, error) {
	// A new cluster gets the type, and Rancher's built-in repositories, only some time after it connects.
	builtIn := slices.Contains([]string{"rancher-charts", "rancher-partner-charts", "rancher-rke2-charts"}, name)
	repos := Repositories(c, clusterID)
	repo, err := repos.Read(ctx, name, rest.Rules{
		Lagging: (*rest.Error).LateRights,
		Pending: func(e *rest.Error) bool { return clusterID != "local" && e.UnknownType() || builtIn && e.NotFound() },
	})
	if err != nil {
		return nil, fmt.Errorf("reading repository %q: %w", name, err)
	}
	return repos.AwaitReady(ctx, repo, repos.Ready)
}

// chartInfo returns the metadata of a chart: its newest version, or the newest that fits a version or a range.
func chartInfo(ctx context.Context, c *shared.Clients, clusterID, repo, chart, version string) (wire.Object, error) {
	query := url.Values{"link": {"info"}, "chartName": {chart}}
	if version != "" {
		query.Set("version", version)
	}
	repos := Repositories(c, clusterID)
	r := rest.Request{
		Method: http.MethodGet,
		Path:   repos.ObjectPath(repo),
		Query:  query,
		Expect: func(o wire.Object) bool { return o.String("chart.name") != "" },
	}
	got, err := c.Call(ctx, r, rest.Rules{
		// The index is stored a moment after the repository says that it is downloaded.
		Lagging: func(e *rest.Error) bool { return e.NotFound() || e.Status == http.StatusInternalServerError },
		Review:  unlessChartUnknown(repo),
	})
	if err != nil {
		return nil, err
	}
	return got.Object.Object("chart"), nil
}

// unlessChartUnknown stops the retries of a request that has failed for an unknown chart or version.
// Rancher answers those with 500, which would otherwise be retried.
func unlessChartUnknown(repo string) func(context.Context, error) error {
	return func(_ context.Context, err error) error {
		if !isChartUnknown(err) {
			return err
		}
		return rest.Final{Err: fmt.Errorf("repository %q has no such chart or version. "+
			"Check chart_name and chart_version: %w", repo, err)}
	}
}

func isChartUnknown(err error) bool {
	message := rest.AsError(err).Message
	return strings.Contains(message, "no chart name found") || strings.Contains(message, "no chart version found")
}

// RefreshRepository has Rancher download a repository's index now, and waits until it has.
func RefreshRepository(ctx context.Context, c *shared.Clients, clusterID, name string) error {
	var stamp string
	repo, err := Repositories(c, clusterID).Update(ctx, name, func(repo wire.Object) error {
		if repo.String("spec.enabled") == "false" {
			return fmt.Errorf("repository %q is disabled, so Rancher would download nothing. Set enabled = true first",
				name)
		}
		// Any change to the spec starts a download. The time must differ from the stored one, even within the same
		// second.
		for at := time.Now().UTC(); stamp == ""; at = at.Add(time.Second) {
			if text := at.Format(time.RFC3339); text != repo.String("spec.forceUpdate") {
				stamp = text
			}
		}
		repo.Set("spec.forceUpdate", stamp)
		return nil
	})
	if err == nil {
		shared.ReportProgress(ctx, "Rancher has downloaded the index of %q", repo.String("id"))
	}
	return err
}
