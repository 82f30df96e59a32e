package standin

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

type condition struct {
	field, modifier string
	values          []string
}

// conditions reads the query's filters. Those that the type does not declare are ignored, as Rancher ignores them.
func (c *call) conditions() (out []condition) {
	filters := c.schemaOf(c.kind).CollectionFilters
	for parameter, values := range c.query {
		name, modifier, _ := strings.Cut(parameter, "_")
		if modifier = cmp.Or(modifier, "eq"); slices.Contains(filters[name].Modifiers, modifier) {
			out = append(out, condition{name, modifier, values})
		} else if !slices.Contains([]string{"limit", "marker", "sort", "order"}, parameter) {
			c.ignoredFilters = append(c.ignoredFilters, parameter)
		}
	}
	return out
}

func (f condition) matches(o object) bool {
	value := scalarText(o[f.field])
	switch f.modifier {
	case "eq":
		return value == f.values[0]
	case "ne":
		return value != f.values[0]
	case "in":
		return slices.Contains(f.values, value)
	}
	return !slices.Contains(f.values, value)
}

// indexable reports whether views leave the field as it is stored, so that a filter on it can use an index.
func (f condition) indexable() bool {
	return (f.modifier == "eq" || f.modifier == "in") && !slices.Contains(f.values, "") &&
		(slices.Contains([]string{"id", "uuid", "name", "username"}, f.field) || strings.HasSuffix(f.field, "Id"))
}

// candidates are the objects that the index of an indexable field gives, by id.
func (c *call) candidates(f condition) (found []*record) {
	for _, value := range f.values {
		found = append(found, c.find(c.cluster, c.kind.name, f.field, value)...)
	}
	slices.SortFunc(found, byID)
	return slices.Compact(found)
}

func (c *call) listV3() *reply {
	conditions := c.conditions()
	if c.project != "" {
		conditions = append(conditions, condition{"projectId", "eq", []string{c.project}})
	}
	var records []*record
	narrowed := false
	for _, f := range conditions {
		if f.indexable() {
			if found := c.candidates(f); !narrowed || len(found) < len(records) {
				records, narrowed = found, true
			}
		}
	}
	if !narrowed {
		records = c.all(c.cluster, c.kind.name)
	}
	records = slices.DeleteFunc(slices.Clone(records), func(r *record) bool {
		// FilterList in pkg/rbac/user_based.go takes either right.
		return !c.permitted("get", r.id, r) && !c.permitted("list", r.id, r) || slices.ContainsFunc(conditions, func(f condition) bool {
			if f.indexable() {
				return !f.matches(r.obj)
			}
			return !f.matches(c.show(r))
		})
	})
	if by := c.query.Get("sort"); by != "" {
		slices.SortStableFunc(records, func(a, b *record) int { return cmp.Compare(scalarText(a.obj[by]), scalarText(b.obj[by])) })
	}
	if c.query.Get("order") == "desc" {
		slices.Reverse(records)
	}
	return c.pageV3(records)
}

func (c *call) pageV3(records []*record) *reply {
	limit, err := strconv.Atoi(c.query.Get("limit"))
	if err != nil {
		limit = 1000
	} else if limit < 0 || limit > 10000 {
		limit = 10000
	}
	// A marker that no longer exists starts over.
	marker := c.query.Get("marker")
	start := max(0, slices.IndexFunc(records, func(r *record) bool { return r.id == marker }))
	end := min(start+limit, len(records))

	out := c.collectionV3(c.showAll(records[start:end]))
	pagination := object{"limit": limit, "total": len(records)}
	if limit > 0 && end-start < len(records) {
		pagination["partial"] = true
	}
	if limit > 0 && end < len(records) {
		next := maps.Clone(c.query)
		next.Set("marker", records[end].id)
		pagination["next"] = text(out, "links", "self") + "?" + next.Encode()
	}
	out["pagination"] = pagination
	return respond(http.StatusOK, out)
}

func (c *call) showAll(records []*record) []object {
	shown := make([]object, len(records))
	for i, r := range records {
		shown[i] = c.show(r)
	}
	return shown
}

func (c *call) collectionV3(shown []object) object {
	self := c.rootURL(c.kind.root, c.cluster, c.project) + "/" + strings.ToLower(c.kind.plural)
	actions := object{}
	for name := range c.schemaOf(c.kind).CollectionActions {
		actions[name] = self + "?action=" + name
	}
	return object{"type": "collection", "resourceType": c.kind.id, "links": object{"self": self}, "actions": actions, "data": shown}
}
