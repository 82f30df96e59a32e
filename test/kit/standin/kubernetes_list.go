package standin

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// list is all or nothing, unlike Rancher's lists: it needs the right to list the namespace, or the cluster.
// Only the items of a custom resource say what they are. The count of the remaining items is left out
// under a selector: see ListMeta in k8s.io/apimachinery.
func (api kubernetesAPI) list(c *call, k *kind) *reply {
	prefix := strings.TrimPrefix(c.namespace+"/", "/")
	scope := prefix
	if k.namespaced {
		scope = c.namespace + "/"
	}
	if !c.permitted("list", scope, nil) {
		return c.forbidden("list", scope)
	}
	selected, refusal := c.selector(k)
	if refusal != nil {
		return refusal
	}
	records := slices.DeleteFunc(slices.Clone(c.all(c.cluster, c.kind.name)), func(r *record) bool {
		return !strings.HasPrefix(r.id, prefix) || r.id < c.query.Get("continue")
	})
	a := c.schemaOf(k).Attributes
	limit, _ := strconv.Atoi(c.query.Get("limit"))
	found, metadata := []any{}, object{"resourceVersion": strconv.Itoa(c.revision)}
	for i, r := range records {
		if limit > 0 && len(found) == limit {
			metadata["continue"] = r.id
			if c.query.Get("fieldSelector")+c.query.Get("labelSelector") == "" {
				metadata["remainingItemCount"] = len(records) - i
			}
			break
		}
		if !selected(native(r)) {
			continue
		}
		item := api.show(c, k, r)
		if !a.CRD {
			delete(item, "apiVersion")
			delete(item, "kind")
		}
		found = append(found, item)
	}
	return respond(http.StatusOK, object{"apiVersion": a.apiVersion(), "kind": a.Kind + "List", "metadata": metadata, "items": found})
}

// selector takes terms with = and != on labels, and on the few fields that Kubernetes can select by.
func (c *call) selector(k *kind) (func(object) bool, *reply) {
	type term struct {
		path    []string
		value   string
		negated bool
	}
	var terms []term
	selectable := []string{"metadata.name", "metadata.namespace", map[string]string{"secrets": "type", "events": "involvedObject.uid"}[k.resource]}
	for _, parameter := range []string{"labelSelector", "fieldSelector"} {
		for written := range strings.SplitSeq(c.query.Get(parameter), ",") {
			key, value, _ := strings.Cut(written, "=")
			key, negated := strings.CutSuffix(key, "!")
			switch {
			case key == "":
			case parameter == "labelSelector":
				terms = append(terms, term{[]string{"metadata", "labels", key}, value, negated})
			case slices.Contains(selectable, key):
				terms = append(terms, term{strings.Split(key, "."), value, negated})
			default:
				return nil, failure(http.StatusBadRequest, "BadRequest", "field label not supported: %s", key)
			}
		}
	}
	return func(o object) bool {
		return !slices.ContainsFunc(terms, func(t term) bool { return (text(o, t.path...) == t.value) == t.negated })
	}, nil
}
