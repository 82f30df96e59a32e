package manifests

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// dryRunTimeout bounds a dry run with its retries. A plan can do without the answer.
const dryRunTimeout = 15 * time.Second

// dryRuns is what the dry runs of one Terraform run have in common.
type dryRuns struct {
	// applying is set by the first write. Terraform plans each resource again just before it applies it.
	applying atomic.Bool
	// skipped has the clusters that gave no answer, and the kinds that are missing or whose definition is changing.
	skipped sync.Map
}

// DryRun asks the cluster what it would say to Create or, if the object exists, to Apply. It returns a ReplaceError, or
// a refusal that the apply would meet too. It returns nil when the cluster accepts the manifest, and when it cannot
// say yet: the cluster is away, or the same apply may create a namespace, a kind or a right that is missing.
func (m *Manifest) DryRun(ctx context.Context, manifest wire.Object, exists bool) error {
	// During an apply the create itself follows at once. An update's dry run still decides the plan's action.
	if !exists && shared.RunState[dryRuns](m.clients).applying.Load() {
		return nil
	}
	return m.dryRun(ctx, manifest, func(ctx context.Context, body wire.Object) error {
		return m.dryRunBody(ctx, body, exists)
	})
}

// dryRun calls ask with the manifest's body if the cluster can be asked, and keeps only an error that is a verdict.
func (m *Manifest) dryRun(
	ctx context.Context, manifest wire.Object, ask func(context.Context, wire.Object) error,
) error {
	run := shared.RunState[dryRuns](m.clients)
	if m.ID.Is(DefinitionKind) {
		spec := manifest.Object("spec")
		run.skipped.Store(ID{Cluster: m.ID.Cluster, Group: spec.String("group"), Kind: spec.String("names.kind")}, true)
	}
	cluster, kind := ID{Cluster: m.ID.Cluster}, ID{Cluster: m.ID.Cluster, Group: m.ID.Group, Kind: m.ID.Kind}
	_, skipsCluster := run.skipped.Load(cluster)
	_, skipsKind := run.skipped.Load(kind)
	if skipsCluster || skipsKind || m.clients.RequireCredential() != nil {
		return nil
	}

	// As in a refresh, a cluster that is away is not waited for.
	asking, cancel := context.WithTimeout(shared.ForRefresh(ctx, false), dryRunTimeout)
	defer cancel()
	wanted := m.apiVersion
	switch err := m.resolve(asking); {
	case errors.Is(err, shared.ErrNoSuchKind) && IsCustomResource(manifest):
		run.skipped.Store(kind, true)
		return nil
	case err == nil && !IsCustomResource(manifest) && compareVersions(wanted, m.apiVersion) < 0:
		// No upgrade brings back a version that Kubernetes has removed.
		return m.notServed(wanted, m.apiVersion)
	case errors.Is(err, shared.ErrNoSuchKind), err == nil && m.apiVersion != wanted:
		// The same apply may upgrade the cluster or the definition. If it does not, the apply fails with advice.
		return nil
	case err != nil:
		run.skipped.Store(cluster, true)
		return nil
	}
	body, err := m.bodyOf(asking, manifest)
	if err == nil {
		err = ask(asking, body)
	}
	if rest.AsError(err).ClusterAway() {
		run.skipped.Store(cluster, true)
	}
	if errors.As(err, &ReplaceError{}) || isRefusal(err) {
		return err
	}
	return nil
}

func (m *Manifest) dryRunBody(ctx context.Context, body wire.Object, exists bool) error {
	if !exists {
		// The plan of a replacement meets the old object. That is a conflict, which is no refusal.
		body.Set("metadata.resourceVersion", neverAVersion)
		return m.dryRunApply(ctx, fieldManager, body)
	}
	sent := body
	if len(m.Ignored) > 0 {
		current, err := m.readIfPresent(ctx)
		if err != nil {
			return err
		}
		sent = m.withIgnoredFrom(current, body)
	}
	err := m.dryRunApply(ctx, fieldManager, sent)
	if err == nil || variantSwitch(sent, rest.AsError(err)) != nil {
		return nil
	}
	return m.explainRefusedUpdate(ctx, body, err)
}

// dryRunApply retries only the failures that pass by themselves within moments.
func (m *Manifest) dryRunApply(ctx context.Context, manager string, body wire.Object) error {
	r := asDryRun(m.applyRequest(manager, body))
	endUnlessTransient := func(_ context.Context, err error) error {
		if rest.Transient(err) && !rest.AsError(err).ClusterAway() {
			return err
		}
		return rest.Final{Err: err}
	}
	return m.clients.Retry(ctx, rest.Rules{Review: endUnlessTransient}, func() error {
		_, err := m.send(ctx, r)
		return err
	})
}

func asDryRun(r rest.Request) rest.Request {
	r.Query.Set("dryRun", "All")
	r.Inquiry = true
	return r
}

var (
	// malformed matches Kubernetes' words for a body that does not fit the kind's schema, which come with a 500.
	malformed = regexp.MustCompile(`failed to (create typed patch object|convert new object)`)
	// policyDenial matches the refusals of admission policies that come with a 403.
	policyDenial = regexp.MustCompile(`violates PodSecurity|ValidatingAdmissionPolicy`)
	// dependsOnOthers matches the refusals that another change of the same apply may lift.
	dependsOnOthers = regexp.MustCompile(`not found|does not exist|already (allocated|defined|exists|in use)|dry run`)
)

// IsMalformed reports whether Kubernetes found that a body does not fit its kind's schema.
func IsMalformed(err error) bool { return malformed.MatchString(rest.AsError(err).Message) }

// isRefusal reports whether the answer to a dry run is about the manifest itself, so that an apply would fail too.
// A lack of rights is no such answer: plans are often made with a credential that may only read.
func isRefusal(err error) bool {
	e := rest.AsError(err)
	switch {
	case !e.Structured:
		return false
	case IsMalformed(err):
		return true
	case dependsOnOthers.MatchString(e.Message):
		return false
	}
	return e.FromWebhook() || policyDenial.MatchString(e.Message) ||
		e.Status == http.StatusUnprocessableEntity || e.Status == http.StatusBadRequest
}
