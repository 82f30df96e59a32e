package workloads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	// logTimeout limits the reading of a log, which Rancher streams for as long as Helm runs.
	logTimeout = 2 * time.Second
	// appLag limits the wait for an app to show the result of an operation that has ended.
	appLag = 3 * time.Second
	// logLength is how much of the end of Helm's log an error quotes.
	logLength = 4000
	// helmGrace is how much longer than Helm's own timeout the provider waits for an operation.
	// Helm's clock starts only once its pod runs, and only Helm's error says what Helm was waiting for.
	helmGrace = time.Minute
)

func (a AppStore) operations() shared.Collection {
	return a.Collection.Clients.Kubernetes(a.Collection.ClusterID, "catalog.cattle.io.operations")
}

// deploy runs an install or an upgrade, and waits for the app to show a newer revision than before.
// started is true if Rancher may have begun the action.
func (a AppStore) deploy(
	ctx context.Context, r *Release, action string, input, before wire.Object,
) (app wire.Object, started bool, err error) {
	c, id := a.Collection.Clients, WorkloadID(a.Collection.ClusterID, r.Namespace, r.Name)
	r.Revision = before.Int("spec.version") + 1
	newer := func(app wire.Object) bool { return app != nil && app.Int("spec.version") > before.Int("spec.version") }
	operation, err := a.start(ctx, Repositories(c, a.Collection.ClusterID).ActionRequest(r.Repo, action, input), id,
		newer)
	if err != nil {
		// Rancher goes on with a request that Ctrl-C has cut off.
		return nil, ctx.Err() != nil, unlessChartUnknown(r.Repo)(ctx, err)
	}
	finished, err := a.awaitOperation(ctx, operation)
	command := strings.Join(finished.Strings("status.command"), " ")
	if r.SkipSchemaValidation && command != "" && !strings.Contains(command, "--skip-schema-validation") {
		shared.Warn(ctx, "This Rancher does not have skip_schema_validation",
			"Rancher dropped skip_schema_validation of %q, which needs Rancher 2.15 or later. "+
				"Upgrade Rancher, or remove the argument.", id)
	}
	if err != nil {
		return nil, true, err
	}
	// A controller derives the app from Helm's record, a moment later.
	ended := time.Now()
	err = c.Wait(ctx, fmt.Sprintf("app %q to show the release", id),
		func(ctx context.Context) (done bool, status string, err error) {
			app, err = a.current(ctx, id)
			// This operation has succeeded, so a failed revision is an earlier one that the app is still showing.
			earlier := finished != nil && ReleaseStatus(app) == "failed" && time.Since(ended) < rest.CacheLag
			return newer(app) && !helmIsRunning(app) && !earlier, "the release is " + ReleaseStatus(app), err
		})
	if err == nil && ReleaseStatus(app) == "failed" {
		reason := app.String("spec.info.description")
		if a.UnknownSecrets {
			reason = WhereHelmSaysWhy(app)
		}
		err = fmt.Errorf("the release %q failed (%s)", id, reason)
	}
	return app, true, err
}

// ReleaseStatus returns Helm's status of the app's revision, such as "deployed" or "pending-upgrade".
// The app's own state lags behind that status, and so cannot tell whether Helm is done.
func ReleaseStatus(app wire.Object) string {
	return cmp.Or(app.String("spec.info.status"), "not shown")
}

// WhereHelmSaysWhy tells the user how to read the description of an app's revision.
// The description itself may quote the objects that Helm has rendered, with their secrets.
func WhereHelmSaysWhy(app wire.Object) string {
	return fmt.Sprintf("Helm's reason may hold a secret value, so read it with `helm history %s -n %s`",
		app.String("metadata.name"), app.String("metadata.namespace"))
}

func helmIsRunning(app wire.Object) bool {
	return strings.HasPrefix(ReleaseStatus(app), "pending-") || ReleaseStatus(app) == "uninstalling"
}

// awaitIdle waits until no earlier run of Helm is working on a release. It returns the app, or nil if there is none.
func (a AppStore) awaitIdle(ctx context.Context, id string) (app wire.Object, err error) {
	err = a.Collection.Clients.Wait(ctx, fmt.Sprintf("Helm's earlier work on %q", id),
		func(ctx context.Context) (done bool, status string, err error) {
			if running, err := a.running(ctx, id); err != nil || running != nil {
				return false, fmt.Sprintf("the Helm operation %q is running", running.String("id")), err
			}
			app, err = a.current(ctx, id)
			return !helmIsRunning(app), "the release is " + ReleaseStatus(app), err
		})
	if errors.Is(err, shared.ErrTimeout) {
		return nil, fmt.Errorf("%w. If Helm is no longer running, roll the release back with `helm rollback`", err)
	}
	return app, err
}

// start sends an action once, and returns the id of its operation. If the answer is lost, start looks for a running
// operation on the release, and then for the action's result. If it finds only the result, the id is empty.
func (a AppStore) start(
	ctx context.Context, r rest.Request, id string, done func(app wire.Object) bool,
) (string, error) {
	namespace, name, _ := strings.Cut(strings.TrimPrefix(id, a.Collection.IDPrefix), "/")
	find := func(ctx context.Context) (wire.Object, error) {
		operations, err := a.operations().
			ReadList(ctx, url.Values{"metadata.namespace": {namespace}, "status.action": {r.Query.Get("action")}})
		if err != nil && !rest.AsError(err).UnknownType() {
			return nil, err
		}
		operations = slices.DeleteFunc(operations, func(operation wire.Object) bool {
			return !slices.Contains(operation.Strings("status.command"), name)
		})
		for _, operation := range operations {
			if operation.Bool("metadata.state.transitioning") {
				return wire.Object{
					"operationNamespace": namespace, "operationName": operation.String("metadata.name"),
				}, nil
			}
		}
		// An operation that has ended may be the one that was just sent. The app shows its result a moment later.
		finished := false
		err = a.Collection.Clients.Wait(rest.WithWaitTimeout(ctx, appLag),
			fmt.Sprintf("app %q to show Helm's work", id), func(ctx context.Context) (bool, string, error) {
				app, err := a.current(ctx, id)
				finished = err == nil && done(app)
				return finished || len(operations) == 0, app.Progress(), err
			})
		if !finished {
			if errors.Is(err, shared.ErrTimeout) {
				err = nil
			}
			return nil, err
		}
		return wire.Object{}, nil
	}
	r.Expect = func(o wire.Object) bool { return o.String("operationName") != "" }
	output, err := a.Collection.Clients.CallOnce(ctx, r,
		a.Collection.Rules(ctx, rest.Rules{Lagging: (*rest.Error).LateRights}), find)
	if err != nil || len(output) == 0 {
		return "", err
	}
	return output.String("operationNamespace") + "/" + output.String("operationName"), nil
}

// awaitOperation waits for Helm. If Helm fails or never ends, the error includes Helm's log.
func (a AppStore) awaitOperation(ctx context.Context, id string) (operation wire.Object, err error) {
	if id == "" {
		return nil, nil
	}
	late := rest.Rules{Lagging: func(e *rest.Error) bool { return e.LateRights() || e.NotFound() || e.UnknownType() }}
	clients, what := a.Collection.Clients, fmt.Sprintf("Helm operation %q", id)
	withGrace := rest.WithWaitTimeout(ctx, clients.WaitTimeout(ctx)+helmGrace)
	shared.ReportProgress(ctx, "Waiting for %s", what)
	canWatch := true
	err = clients.Wait(withGrace, what, func(ctx context.Context) (bool, string, error) {
		if canWatch {
			watched, err := a.watchOperation(ctx, id)
			canWatch = err == nil && !helmExited(watched)
			// Any other outcome is read again through v1, which summarises the operation's state.
			if helmSucceeded(watched) || watched != nil && ctx.Err() != nil {
				operation = watched
				status := watched.Condition("Reconciling").String("message")
				return helmSucceeded(watched), status, nil //nolint:nilerr // Wait reports the end of ctx.
			}
		}
		fresh, err := a.operations().Read(ctx, id, late)
		if err != nil {
			return false, "", err
		}
		operation = fresh
		return operationEnded(operation), operation.Progress(), nil
	})
	if err == nil && operation.Bool("metadata.state.error") {
		err = fmt.Errorf("the Helm operation %q failed (%s)", id, operation.String("metadata.state.message"))
	}
	if err == nil || operation == nil || ctx.Err() != nil {
		return operation, err
	}
	return operation, fmt.Errorf("%w. %s", err, a.log(ctx, operation))
}

// operationEnded reads an operation from the v1 API. A new operation has no status, and v1 shows that as active.
func operationEnded(operation wire.Object) bool {
	return !operation.Bool("metadata.state.transitioning") && operation.Object("status") != nil
}

// log quotes the end of an operation's log, after any advice that it calls for.
func (a AppStore) log(ctx context.Context, operation wire.Object) string {
	id := operation.String("id")
	ctx, cancel := context.WithTimeout(ctx, logTimeout)
	defer cancel()
	got, err := a.Collection.Clients.Send(ctx, rest.Request{
		Method: http.MethodGet, Path: a.operations().ObjectPath(id) + "/logs", Text: true, Stream: true,
	})
	if err != nil || strings.TrimSpace(string(got.Body)) == "" {
		return "Rancher has no log of the operation. Look at the helm-operation pod in the cluster's namespace " +
			"cattle-system"
	}
	advice := ""
	if operation.String("status.action") == "upgrade" && ownershipConflict.Match(got.Body) {
		advice = "Somebody else has changed or made an object of the release, as `kubectl scale` does. " +
			"Set take_ownership = true to have Helm overwrite it. "
	}
	if a.UnknownSecrets {
		return fmt.Sprintf("%sHelm's log may hold a secret value, so read it with `kubectl -n %s logs %s -c helm` in "+
			"the cluster %q",
			advice, operation.String("status.podNamespace"), operation.String("status.podName"), a.Collection.ClusterID)
	}
	text := strings.TrimSpace(rest.Redact(ctx, string(got.Body)))
	if len(text) > logLength {
		text = "..." + strings.ToValidUTF8(text[len(text)-logLength:], "")
	}
	return advice + "Helm's log:\n\n" + text
}

// ownershipConflict matches Helm's refusal to change a field that another manager has set, or an object that is not the
// release's.
var ownershipConflict = regexp.MustCompile(`Apply failed with \d+ conflict|invalid ownership metadata`)

// Uninstall removes a release, and returns once its app is gone. A companion release, which holds CRDs, stays.
func (a AppStore) Uninstall(ctx context.Context, id string, pod HelmPod) error {
	if err := a.awaitOperations(ctx, id); err != nil {
		return err
	}
	if _, err := a.Get(ctx, id); err != nil {
		return err
	}
	operation, err := a.start(ctx, a.Collection.ActionRequest(id, "uninstall", pod.actionFields()), id,
		func(app wire.Object) bool { return app == nil })
	if err == nil {
		_, err = a.awaitOperation(ctx, operation)
	}
	if err == nil {
		return a.Collection.AwaitGone(ctx, id, nil)
	}
	// The release may be gone despite the error, as when its namespace was deleted meanwhile.
	if _, getErr := a.Get(ctx, id); errors.Is(getErr, shared.ErrGone) {
		return nil
	}
	return err
}
