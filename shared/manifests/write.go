package manifests

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// write waits for the manifest's kind, and hands the body of the request to send.
func (m *Manifest) write(
	ctx context.Context, manifest wire.Object, send func(body wire.Object) (wire.Object, error),
) (wire.Object, error) {
	shared.RunState[dryRuns](m.clients).applying.Store(true)
	attempt := func() (wire.Object, error) {
		if err := m.awaitKind(ctx); err != nil {
			return nil, err
		}
		body, err := m.bodyOf(ctx, manifest)
		if err != nil {
			return nil, err
		}
		return send(body)
	}
	live, err := attempt()
	if m.mayBeUnserved(err) {
		// The cached discovery may be older than a change to the kind's definition.
		m.forgetKind()
		return attempt()
	}
	return live, err
}

// Apply makes the object as the manifest says, whoever has changed those fields. What an earlier Apply set, and
// this one does not, is removed unless somebody else sets it too. A change that needs a new object is a ReplaceError.
func (m *Manifest) Apply(ctx context.Context, manifest wire.Object) (wire.Object, error) {
	return m.write(ctx, manifest, func(body wire.Object) (wire.Object, error) {
		live, err := m.update(ctx, body)
		if patch := variantSwitch(body, rest.AsError(err)); patch != nil {
			if _, err = m.mergePatch(ctx, patch); err == nil {
				live, err = m.update(ctx, body)
			}
		}
		if err != nil {
			return nil, m.explainRefusedUpdate(ctx, body, err)
		}
		if !slices.ContainsFunc(live.Objects("metadata.managedFields"), isOurMergePatch) {
			return live, nil
		}
		// A field that our merge patch still owned would stay when it left the manifest.
		return m.editManagers(ctx, func(_, entry wire.Object) {
			if isOurMergePatch(entry) {
				delete(entry, "fieldsV1")
			}
		})
	})
}

// update applies a body with the ignored fields as they are now. Leaving them out would remove those that we own.
func (m *Manifest) update(ctx context.Context, body wire.Object) (live wire.Object, err error) {
	if len(m.Ignored) == 0 {
		return m.call(ctx, m.applyRequest(fieldManager, body), rest.Rules{})
	}
	err = m.clients.Retry(ctx, rest.Rules{}, func() error {
		current, err := m.readIfPresent(ctx)
		if err != nil {
			return rest.Final{Err: err}
		}
		next := m.withIgnoredFrom(current, body)
		if current != nil {
			// A pipeline's write between the read and the apply is then a conflict, and is not undone.
			next.Set("metadata.resourceVersion", current.Get("metadata.resourceVersion"))
		}
		live, err = m.send(ctx, m.applyRequest(fieldManager, next))
		return err
	})
	return live, err
}

// withIgnoredFrom returns the body with a live object's values in the ignored fields. The live object may be nil.
func (m *Manifest) withIgnoredFrom(live, body wire.Object) wire.Object {
	if live == nil || len(m.Ignored) == 0 {
		return body
	}
	next := fieldpath.Copy(body, live, m.Ignored)
	if set := SetOf(body); set != "" {
		next.ChangeKeys("metadata.labels", nil, map[string]string{SetLabel: set})
	}
	return WithoutServerFields(next)
}

// ofAnotherVariant matches Kubernetes' refusal of a field that does not go with the `type` beside it.
// It captures the path of the parent, and the field.
var ofAnotherVariant = regexp.MustCompile(
	`([\w.]+)\.(\w+): (?:Forbidden: may (?:not|only) be \w+ when|Invalid value: .*?: only allowed for)`)

// variantSwitch returns the merge patch that changes a `type` and removes the settings of the old type, or nil if the
// refusal is about something else. Those settings are often defaults, such as a Deployment's rollingUpdate.
// Nobody owns a default, so no apply removes it.
func variantSwitch(body wire.Object, refusal *rest.Error) (patch wire.Object) {
	if !refusal.Refused(http.StatusUnprocessableEntity) {
		return nil
	}
	for _, match := range ofAnotherVariant.FindAllStringSubmatch(refusal.Message, -1) {
		path, field := match[1], match[2]
		if parent := body.Object(path); parent["type"] != nil && parent[field] == nil {
			if patch == nil {
				patch = wire.Object{}
			}
			patch.Set(path+".type", parent["type"])
			patch.Set(path+"."+field, nil)
		}
	}
	return patch
}

func isOurMergePatch(entry wire.Object) bool {
	return entry.String("manager") == fieldManager && !isOurs(entry)
}

func (m *Manifest) mergePatch(ctx context.Context, patch wire.Object) (wire.Object, error) {
	return m.call(ctx, m.request(http.MethodPatch, url.Values{"fieldManager": {fieldManager}}, patch), rest.Rules{})
}

// bodyOf returns a manifest as it is to be sent. The id must be resolved.
func (m *Manifest) bodyOf(ctx context.Context, manifest wire.Object) (wire.Object, error) {
	body := WithEncodedData(WithoutServerFields(manifest))
	if err := m.dropMeaninglessNulls(ctx, body); err != nil {
		return nil, err
	}
	body["kind"] = m.ID.Kind
	body.Delete("metadata.namespace")
	if m.ID.Namespace != "" {
		body.Set("metadata.namespace", m.ID.Namespace)
	}
	return body, nil
}

// WithoutServerFields returns a copy of a manifest without the fields that only Kubernetes can set.
func WithoutServerFields(manifest wire.Object) wire.Object {
	cleaned := manifest.Clone()
	for _, path := range serverPaths(manifest) {
		cleaned.Delete(path)
	}
	return cleaned
}

func (m *Manifest) applyRequest(manager string, body wire.Object) rest.Request {
	query := url.Values{"fieldManager": {manager}, "force": {"true"}, "fieldValidation": {"Strict"}}
	r := m.request(http.MethodPatch, query, body)
	r.ServerSideApply = true
	return r
}

// serverPaths returns the fields that come with a copy of a live object, and that no manifest can set.
func serverPaths(manifest wire.Object) (paths []string) {
	for _, name := range []string{
		"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",
		"managedFields", "selfLink",
	} {
		paths = append(paths, "metadata."+name)
	}
	// An aggregated role is usually written with `rules: []`. Applying that would empty the role for a moment.
	if strings.EqualFold(manifest.String("kind"), "ClusterRole") && manifest["aggregationRule"] != nil {
		paths = append(paths, "rules")
	}
	return paths
}
