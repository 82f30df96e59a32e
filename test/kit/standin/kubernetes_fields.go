package standin

import (
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// fieldManager is Kubernetes' own server-side apply, for one kind.
type fieldManager struct {
	*managedfields.FieldManager
	kind kubeschema.GroupVersionKind
}

// newFieldManager builds it from the kind's OpenAPI schema.
func newFieldManager(a *attributes, openAPI object) fieldManager {
	kind := kubeschema.GroupVersionKind{Group: a.Group, Version: a.Version, Kind: a.Kind}
	var model spec.Schema
	must(json.Unmarshal(mustEncode(openAPI), &model))
	types, err := managedfields.NewTypeConverter(map[string]*spec.Schema{a.Kind: &model}, true)
	must(err)
	manager, err := managedfields.NewDefaultCRDFieldManager(types, oneVersion{}, oneVersion{}, oneVersion{}, kind, kind.GroupVersion(), "", nil)
	must(err)
	return fieldManager{manager, kind}
}

// wrap prepares an object for the library. The status is left out, since a subresource writes it. o may be nil.
func (m fieldManager) wrap(o object, entries []any) runtime.Object {
	wrapped := &unstructured.Unstructured{Object: object{}}
	if o != nil {
		wrapped.Object = clone(o)
	}
	delete(wrapped.Object, "status")
	if len(entries) > 0 {
		ensure(wrapped.Object, "metadata")["managedFields"] = normal(entries)
	}
	wrapped.SetGroupVersionKind(m.kind)
	return wrapped
}

// unwrap parts the library's result into the object and its managed fields.
func unwrap(result runtime.Object) (o object, entries []any) {
	must(json.Unmarshal(mustEncode(result), &o))
	entries = items(o, "metadata", "managedFields")
	prune(o, "metadata.managedFields")
	return o, entries
}

// update returns the managed fields after a write that is no apply. old is nil for a create.
func (m fieldManager) update(old, next object, entries []any, writer string) []any {
	result, err := m.Update(m.wrap(old, entries), m.wrap(next, nil), writer)
	if err != nil {
		// Kubernetes too stores such an object, and forgets its managers.
		return nil
	}
	_, entries = unwrap(result)
	return entries
}

// apply returns the merged object and its managed fields. live is nil for a create.
func (m fieldManager) apply(live, applied object, entries []any, applier string, force bool) (object, []any, error) {
	result, err := m.Apply(m.wrap(live, entries), m.wrap(applied, nil), applier, force)
	if err != nil {
		return nil, nil, err
	}
	merged, entries := unwrap(result)
	return merged, entries, nil
}

// oneVersion is the conversion, the defaulting and the creation of objects that look alike in every API version.
type oneVersion struct{}

func (oneVersion) ConvertToVersion(in runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return in, nil
}

func (oneVersion) Convert(_, _, _ any) error { return errors.ErrUnsupported }

func (oneVersion) ConvertFieldLabel(kubeschema.GroupVersionKind, string, string) (string, string, error) {
	return "", "", errors.ErrUnsupported
}

func (oneVersion) Default(runtime.Object) {}

func (oneVersion) New(kind kubeschema.GroupVersionKind) (runtime.Object, error) {
	o := &unstructured.Unstructured{}
	o.SetGroupVersionKind(kind)
	return o, nil
}

func mustEncode(value any) []byte {
	encoded, err := json.Marshal(value)
	must(err)
	return encoded
}

func must(err error) {
	if err != nil {
		panic(fmt.Sprint("standin: ", err))
	}
}
