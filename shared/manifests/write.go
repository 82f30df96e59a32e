package manifests

import (
	"context"
	"encoding/base64"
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

// neverAVersion makes an apply create-only. Kubernetes ignores the version of an object that it creates,
// and refuses any other write whose version is not the stored one. No object has the first version of a cluster's store.
const neverAVersion = "1"

// Create is Apply for an object that must not exist yet. It returns none unless it has made one.
func (m *Manifest) Create(ctx context.Context, manifest wire.Object) (wire.Object, error) {
	c := m.api.Collection.Clients
	body, err := m.prepare(ctx, manifest)
	if err == nil {
		err = m.awaitFreeName(ctx)
	}
	if err != nil {
		return nil, err
	}
	// Every state applies as the same field manager, so only a marker proves which of them made an object.
	marker := shared.RandomMarker()
	annotations := body.Object("metadata.annotations").Clone()
	annotations[shared.CreateMarker] = marker
	body.Set("metadata.annotations", annotations)
	body.Set("metadata.resourceVersion", neverAVersion)
	isOurs := func(live wire.Object) bool { return live.Object("metadata.annotations")[shared.CreateMarker] == marker }

	started := time.Now()
	rules := m.api.Collection.Rules(ctx, rest.Rules{
		Lagging: (*rest.Error).LateRights,
		// The same apply may be about to make the namespace, but more often it is misspelt.
		Pending: func(e *rest.Error) bool { return shared.LacksNamespace(e) && time.Since(started) < c.Config().Timeout },
	})
	rules.Review = func(ctx context.Context, err error) error {
		if rest.AsError(err).StaleVersion() {
			if live, _ := m.lookAt(ctx); live != nil && !isOurs(live) {
				return rest.Final{Err: m.alreadyExists()}
			}
		}
		return m.api.Collection.UnlessClusterGone(ctx, err)
	}
	return c.CallOnce(ctx, m.applying(body), rules, func(ctx context.Context) (wire.Object, error) {
		live, err := m.lookAt(ctx)
		if !isOurs(live) {
			return nil, err
		}
		return live, nil
	})
}

func (m *Manifest) alreadyExists() error {
	return fmt.Errorf("it already exists: import it with the id %q, or choose another name", m.ID)
}

// awaitFreeName waits for an earlier object of this name that is being deleted, and refuses any other.
func (m *Manifest) awaitFreeName(ctx context.Context) error {
	return m.api.Collection.Clients.Wait(ctx, fmt.Sprintf("the deletion of the earlier %q", m.ID), func(ctx context.Context) (bool, string, error) {
		existing, err := m.lookAt(ctx)
		if existing != nil && !shared.BeingDeleted(existing) {
			return false, "", m.alreadyExists()
		}
		return existing == nil, shared.DescribeFinalizers(existing), err
	})
}

var immutable = regexp.MustCompile(`immutable|are forbidden|may not change|cannot change`)

// Apply makes the object as the manifest says, whoever has changed those fields. What an earlier
// Apply set, and this one does not, is removed unless somebody else sets it too.
func (m *Manifest) Apply(ctx context.Context, manifest wire.Object) (wire.Object, error) {
	body, err := m.prepare(ctx, manifest)
	if err != nil {
		return nil, err
	}
	live, err := m.call(ctx, m.applying(body), rest.Rules{})
	if patch := variantSwitch(body, rest.AsError(err)); patch != nil {
		if _, err = m.patch(ctx, patch); err == nil {
			live, err = m.call(ctx, m.applying(body), rest.Rules{})
		}
	}
	if slices.ContainsFunc(live.Objects("metadata.managedFields"), isOurPatch) {
		// A field that a patch of ours still owned would stay when it left the manifest.
		return m.editManagers(ctx, func(_, entry wire.Object) {
			if isOurPatch(entry) {
				delete(entry, "fieldsV1")
			}
		})
	}
	if immutable.MatchString(rest.AsError(err).Message) {
		err = fmt.Errorf("%w. To make the object anew, apply with -replace", err)
	}
	return live, err
}

// ofAnotherVariant matches Kubernetes' refusal of a field that does not go with the `type` beside it. It captures the parent's path and the field.
var ofAnotherVariant = regexp.MustCompile(`([\w.]+)\.(\w+): (?:Forbidden: may (?:not|only) be \w+ when|Invalid value: .*?: only allowed for)`)

// variantSwitch returns the merge patch that changes a `type` and removes the settings of the old one, or nil if that is not what was refused.
// Those settings are often defaults, such as a Deployment's rollingUpdate. Nobody owns a default, so no apply removes it.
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

func isOurPatch(entry wire.Object) bool {
	return entry.String("manager") == fieldManager && !isOurs(entry)
}

func (m *Manifest) patch(ctx context.Context, patch wire.Object) (wire.Object, error) {
	return m.call(ctx, m.request(http.MethodPatch, url.Values{"fieldManager": {fieldManager}}, patch), rest.Rules{})
}

// prepare waits for the manifest's kind, and returns the manifest as it is to be sent.
func (m *Manifest) prepare(ctx context.Context, manifest wire.Object) (wire.Object, error) {
	if err := m.awaitKind(ctx); err != nil {
		return nil, err
	}
	body := manifest.Clone()
	for _, path := range serverPaths(manifest) {
		body.Delete(path)
	}
	if err := m.dropMeaninglessNulls(ctx, body); err != nil {
		return nil, err
	}
	body["kind"] = m.ID.Kind
	if body.Delete("metadata.namespace"); m.ID.Namespace != "" {
		body.Set("metadata.namespace", m.ID.Namespace)
	}
	if IsSecret(body) && body["stringData"] != nil {
		// Kubernetes would record the owner of stringData, which it does not store, and so never remove a key.
		data := body.Object("data").Clone()
		for key, value := range body.Object("stringData") {
			data[key] = base64.StdEncoding.EncodeToString([]byte(wire.AsString(value)))
		}
		body.Set("data", data)
		delete(body, "stringData")
	}
	return body, nil
}

func (m *Manifest) applying(body wire.Object) rest.Request {
	r := m.request(http.MethodPatch, url.Values{"fieldManager": {fieldManager}, "force": {"true"}, "fieldValidation": {"Strict"}}, body)
	r.ServerSideApply = true
	return r
}

// IsCustomResource reports whether a manifest's kind is of an API group that does not come with Kubernetes.
func IsCustomResource(manifest wire.Object) bool {
	group := IDOf("", manifest).Group
	// The Gateway API, snapshots and other add-ons of the Kubernetes project are under k8s.io too.
	return strings.Contains(group, ".") && !builtInGroup.MatchString(group)
}

var builtInGroup = regexp.MustCompile(`^(admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|` +
	`events|flowcontrol\.apiserver|internal\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io$`)
