package manifests

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// dropMeaninglessNulls removes each null that only says "not set", as the nulls of yamlencode do. Kubernetes would
// refuse such a null, or take the field from whoever has set it. A null is a value only where a custom resource's
// schema allows one, as in a chart's values.
func (m *Manifest) dropMeaninglessNulls(ctx context.Context, body wire.Object) error {
	dropNulls(body["metadata"], nil)
	without := body.Clone()
	dropNulls(without, nil)
	if wire.SameJSON(body, without) {
		return nil
	}
	var schema wire.Object
	var err error
	if IsCustomResource(body) {
		schema, err = m.schema(ctx)
	}
	dropNulls(body, schema)
	return err
}

// dropNulls removes the nulls that an OpenAPI schema does not allow. A nil schema allows none.
func dropNulls(value any, schema wire.Object) {
	for _, item := range wire.AsList(value) {
		dropNulls(item, memberSchema(schema, schema.Object("items")))
	}
	for key, member := range wire.AsObject(value) {
		defined := wire.AsObject(schema.Object("properties")[key])
		if defined == nil {
			defined = schema.Object("additionalProperties")
		}
		inner := memberSchema(schema, defined)
		dropNulls(member, inner)
		if member == nil && !inner.Bool("nullable") {
			delete(wire.AsObject(value), key)
		}
	}
}

// freeForm is the schema of a value that may be anything.
func freeForm() wire.Object {
	return wire.Object{"nullable": true, "x-kubernetes-preserve-unknown-fields": true}
}

// memberSchema returns the schema that is defined for a member or an item. Without one, the parent's schema decides.
func memberSchema(parent, defined wire.Object) wire.Object {
	if defined == nil && (parent.Bool("x-kubernetes-preserve-unknown-fields") || parent.Bool("additionalProperties")) {
		return freeForm()
	}
	return defined
}

// schema reads the kind's OpenAPI schema, which any user of the cluster may do. A new definition's schema is published
// a moment after its kind is served. A kind without a schema counts as free-form, so its server judges each null.
func (m *Manifest) schema(ctx context.Context) (schema wire.Object, err error) {
	group, version, _ := strings.Cut(m.apiVersion, "/")
	documentPath := rest.Path("k8s", "clusters", m.ID.Cluster, "openapi", "v3", "apis", group, version)
	r := rest.Request{Method: http.MethodGet, Path: documentPath}
	isThisKind := func(kind wire.Object) bool {
		return kind.String("group") == group && kind.String("version") == version && kind.String("kind") == m.ID.Kind
	}
	unpublished := errors.New("the kind's schema is not published")
	err = m.clients.Retry(ctx, rest.Rules{Lagging: func(*rest.Error) bool { return true }}, func() error {
		document, err := m.call(ctx, r, rest.Rules{})
		if err != nil && !shared.IsRefusedOrMissing(err) {
			return rest.Final{Err: err}
		}
		for _, candidate := range document.Object("components.schemas") {
			schema = wire.AsObject(candidate)
			if slices.ContainsFunc(schema.Objects("x-kubernetes-group-version-kind"), isThisKind) {
				return nil
			}
		}
		return unpublished
	})
	if errors.Is(err, unpublished) {
		return freeForm(), ctx.Err()
	}
	return schema, err
}
