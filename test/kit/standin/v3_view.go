package standin

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"
)

func (c *call) showV3(r *record) object {
	// An object that is stored for several types says which one it is.
	k := cmp.Or(c.kinds[text(r.obj, "type")], r.kind)
	s := c.schemaOf(k)
	out := clone(r.obj)
	for name := range out {
		if strings.HasPrefix(name, "_") || name == "finalizers" {
			delete(out, name)
		}
	}
	c.present(k.root, s, out, k.wholeFields())
	out["type"], out["baseType"] = k.id, r.kind.id
	if _, has := s.Fields["state"]; has {
		showState(r, out)
	}
	self := c.rootURL(k.root, r.cluster, cmp.Or(text(r.obj, "projectId"), c.project)) + "/" + k.plural + "/" + url.PathEscape(r.id)
	out["links"] = object{"self": self}
	for method, link := range map[string]string{"PUT": "update", "DELETE": "remove"} {
		if slices.Contains(s.ResourceMethods, method) {
			ensure(out, "links")[link] = self
		}
	}
	return c.finishView(k, r, out, self)
}

func showState(r *record, out object) {
	for name, value := range map[string]string{"state": "active", "transitioning": "no", "transitioningMessage": ""} {
		if out[name] == nil {
			out[name] = value
		}
	}
	if r.removing {
		out["state"], out["transitioning"], out["transitioningMessage"] = "removing", "yes", ""
		if name := r.kind.finalizer(); name != "" {
			out["transitioningMessage"] = "waiting on " + name
		}
	}
}

func (c *call) rootURL(root, cluster, project string) string {
	switch root {
	case rootCluster:
		return c.origin + "/v3/cluster/" + cluster
	case rootProject:
		return c.origin + "/v3/project/" + project
	case rootV1:
		if cluster != "local" {
			return c.origin + "/k8s/clusters/" + cluster + "/v1"
		}
		return c.origin + "/v1"
	}
	return c.origin + "/v3"
}

// present does to an object what its schema does on the way out. Fields that the schema lacks stay, as a newer
// server's would.
func (w *world) present(root string, s *schema, o object, asStored []string) {
	for name, f := range s.Fields {
		value, has := o[name]
		switch {
		case f.WriteOnly || f.Type == "password":
			delete(o, name)
		case !has && strings.HasPrefix(f.Type, "reference["):
			o[name] = nil
		case value == nil && f.Default != nil && (!has || !f.Nullable):
			o[name] = normal(f.Default)
		case f.Type == "date":
			if t, err := time.Parse(time.RFC3339, text(o, name)); err == nil {
				o[name+"TS"] = float64(t.UnixMilli())
			}
		case value != nil && !slices.Contains(asStored, name):
			w.presentNested(root, f.Type, value)
		}
	}
}

func (w *world) presentNested(root, fieldType string, value any) {
	switch v := value.(type) {
	case []any:
		element, _ := elementType(fieldType, "array")
		for _, item := range v {
			w.presentNested(root, element, item)
		}
	case object:
		if element, ok := elementType(fieldType, "map"); ok {
			for _, member := range v {
				w.presentNested(root, element, member)
			}
		} else if s := w.schemas[root][fieldType]; s != nil {
			w.present(root, s, v, nil)
			if _, has := v["type"]; !has {
				v["type"] = strings.Replace("/v3/"+root+"/schemas/", "/"+rootManagement, "", 1) + s.ID
			}
		}
	}
}
