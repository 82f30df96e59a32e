package standin

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"strings"
	"sync"
)

// data holds cut-down copies of the schemas and initial objects of Rancher v2.15.0.
//
//go:embed data
var data embed.FS

// schema describes a type, in the form that Rancher serves.
type schema struct {
	ID                string            `json:"id"`
	PluralName        string            `json:"pluralName"`
	CollectionMethods []string          `json:"collectionMethods,omitempty"`
	ResourceMethods   []string          `json:"resourceMethods,omitempty"`
	CollectionActions object            `json:"collectionActions,omitempty"`
	ResourceActions   object            `json:"resourceActions,omitempty"`
	CollectionFilters map[string]filter `json:"collectionFilters,omitempty"`
	Fields            map[string]field  `json:"resourceFields"`
	Attributes        *attributes       `json:"attributes,omitempty"`
}

type filter struct {
	Modifiers []string `json:"modifiers"`
}

type field struct {
	Type      string   `json:"type"`
	Create    bool     `json:"create"`
	Update    bool     `json:"update"`
	Nullable  bool     `json:"nullable,omitempty"`
	Required  bool     `json:"required,omitempty"`
	WriteOnly bool     `json:"writeOnly,omitempty"`
	Default   any      `json:"default,omitempty"`
	Options   []string `json:"options,omitempty"`
	Min       *float64 `json:"min,omitempty"`
	Max       *float64 `json:"max,omitempty"`
}

// writable is an optional field of a type such as "string", "password" or another schema's id.
func writable(fieldType string) field {
	return field{Type: fieldType, Create: true, Update: true, Nullable: true}
}

// attributes describe a v1 type.
type attributes struct {
	Group      string `json:"group"`
	Version    string `json:"version"`
	Kind       string `json:"kind"`
	Resource   string `json:"resource"`
	Namespaced bool   `json:"namespaced"`
	CRD        bool   `json:"crd,omitempty"`
}

func (a *attributes) apiVersion() string { return path.Join(a.Group, a.Version) }

// The embedded files are parsed once for all servers, which never change the result.
var (
	embeddedSchemas = sync.OnceValue(func() map[string][]*schema { return readFolder[*schema]("data/schemas") })
	embeddedObjects = sync.OnceValue(func() map[string][]object { return readFolder[object]("data/initial") })
)

func readFolder[T any](folder string) map[string][]T {
	out := map[string][]T{}
	files, _ := fs.Glob(data, folder+"/*.jsonl")
	for _, file := range files {
		content, _ := data.ReadFile(file)
		name := strings.TrimSuffix(path.Base(file), ".jsonl")
		for line := range bytes.Lines(content) {
			var item T
			if err := json.Unmarshal(line, &item); err != nil {
				panic(fmt.Sprintf("standin: %s: %v", file, err))
			}
			out[name] = append(out[name], item)
		}
	}
	return out
}

func (w *world) defineEmbeddedTypes() {
	w.schemas = map[string]map[string]*schema{}
	for root, schemas := range embeddedSchemas() {
		w.schemas[root] = make(map[string]*schema, len(schemas))
		for _, s := range schemas {
			w.define(root, s)
		}
	}
}

// define adds a schema to an API root, and a type too if the schema has methods.
func (w *world) define(root string, s *schema) {
	w.schemas[root][s.ID] = s
	if len(s.ResourceMethods) == 0 {
		return
	}
	k := &kind{name: s.ID, root: root, id: s.ID, plural: s.PluralName, resource: strings.ToLower(s.PluralName)}
	_, k.namespaced = s.Fields["namespaceId"]
	switch {
	case root == rootV1:
		k.name, k.group, k.resource, k.namespaced = "v1:"+s.ID, s.Attributes.Group, s.Attributes.Resource, s.Attributes.Namespaced
	case root == rootManagement:
		k.group = "management.cattle.io"
	case root == rootProject && s.ID != "configMap":
		k.resource = "secrets"
	case s.ID == "storageClass":
		k.group = "storage.k8s.io"
	}
	w.kinds[k.name] = k
	w.byPath[root+"/"+strings.ToLower(s.ID)] = k
	w.byPath[root+"/"+strings.ToLower(s.PluralName)] = k
}

// defineV1 adds a v1 type that the embedded schemas lack, and returns its name.
func (w *world) defineV1(a attributes) string {
	id := strings.TrimPrefix(a.Group+"."+strings.ToLower(a.Kind), ".")
	w.define(rootV1, &schema{
		ID: id, PluralName: strings.TrimPrefix(a.Group+"."+a.Resource, "."), Attributes: &a,
		CollectionMethods: []string{"GET", "POST"}, ResourceMethods: []string{"GET", "PUT", "PATCH", "DELETE"},
	})
	return "v1:" + id
}

// defineFields adds fields to a management schema, or makes a schema of them. A field without a Type is taken away.
func (w *world) defineFields(schemaID string, fields map[string]field) {
	s := schema{ID: schemaID, PluralName: schemaID + "s"}
	if known := w.schemas[rootManagement][schemaID]; known != nil {
		s = *known
	}
	merged := map[string]field{}
	maps.Copy(merged, s.Fields)
	maps.Copy(merged, fields)
	maps.DeleteFunc(merged, func(_ string, f field) bool { return f.Type == "" })
	s.Fields = merged
	w.schemas[rootManagement][schemaID] = &s
}

func (w *world) schemaOf(k *kind) *schema { return w.schemas[k.root][k.id] }

func (w *world) putInitialObjects() {
	for kindName, objects := range embeddedObjects() {
		cluster := ""
		if w.kind(kindName).root != rootManagement {
			cluster = "local"
		}
		for _, o := range objects {
			w.put(cluster, kindName, text(o, "id"), o)
		}
	}
}

// elementType returns T for "<container>[T]".
func elementType(fieldType, container string) (string, bool) {
	inner, ok := strings.CutPrefix(fieldType, container+"[")
	return strings.TrimSuffix(inner, "]"), ok
}
