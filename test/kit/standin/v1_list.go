package standin

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// listed is an object in a v1 list, which is shown only if it lands on the page.
type listed struct {
	id   string
	obj  object
	show func() object
}

// StallV1Cache has v1's lists leave out every object that is made from now on, as Rancher's do when their cache has
// stopped following Kubernetes. Single reads and Kubernetes' own lists still show those objects.
func (s *Server) StallV1Cache() {
	s.locked(func(w *world) {
		w.v1Cached = map[*record]bool{}
		for _, r := range w.records {
			w.v1Cached[r] = true
		}
	})
}

func (c *call) visibleV1() (out []listed) {
	var records []*record
	if name, ok := strings.CutPrefix(c.query.Get("filter"), "metadata.name="); ok && !strings.Contains(name, ",") {
		records = c.find(c.cluster, c.kind.name, "metadata.name", name)
	} else if c.namespace != "" {
		records = c.find(c.cluster, c.kind.name, "metadata.namespace", c.namespace)
	} else {
		records = c.all(c.cluster, c.kind.name)
	}
	for _, r := range records {
		cached := c.v1Cached == nil || c.v1Cached[r]
		if cached && c.permitted("get", r.id, r) {
			out = append(out, listed{r.id, r.obj, func() object { return c.show(r) }})
		}
	}
	return out
}

var (
	v1Term   = regexp.MustCompile(`([\w.]+(?:\[[^\]]*\])?)\s*(!=|=|~| in | notin )\s*(\([^)]*\)|[^,]*)`)
	v1Column = regexp.MustCompile(`^(id|_type|metadata\.(name|namespace|creationTimestamp|labels\[.+\])|spec\.displayName|status\.clusterName)$`)
)

func (item listed) column(name string) string {
	if name == "id" {
		return item.id
	}
	if label, ok := strings.CutPrefix(name, "metadata.labels["); ok {
		return text(item.obj, "metadata", "labels", strings.TrimSuffix(label, "]"))
	}
	return scalarText(at(item.obj, strings.Split(name, ".")...))
}

func (item listed) satisfies(term []string) bool {
	value, operand := item.column(term[1]), strings.Trim(term[3], `"()`)
	switch strings.TrimSpace(term[2]) {
	case "=":
		return value == operand
	case "!=":
		return value != operand
	case "~":
		return strings.Contains(value, operand)
	case "in":
		return slices.Contains(strings.Split(operand, ","), value)
	}
	return !slices.Contains(strings.Split(operand, ","), value)
}

func (c *call) listV1(all []listed) *reply {
	if c.namespace != "" {
		all = slices.DeleteFunc(all, func(item listed) bool { return item.column("metadata.namespace") != c.namespace })
	}
	for _, expression := range c.query["filter"] {
		terms := v1Term.FindAllStringSubmatch(expression, -1)
		for _, term := range terms {
			if !v1Column.MatchString(term[1]) {
				return invalidBody("column is invalid [%s]", term[1])
			}
		}
		all = slices.DeleteFunc(all, func(item listed) bool { return !slices.ContainsFunc(terms, item.satisfies) })
	}
	if by, descending := strings.CutPrefix(c.query.Get("sort"), "-"); by != "" {
		slices.SortStableFunc(all, func(a, b listed) int { return cmp.Compare(a.column(by), b.column(by)) })
		if descending {
			slices.Reverse(all)
		}
	}

	self := c.rootURL(rootV1, c.cluster, "") + "/" + c.kind.plural
	out := object{
		"type": "collection", "resourceType": c.kind.id, "links": object{"self": self}, "actions": object{},
		"createTypes": object{c.kind.id: self}, "revision": strconv.Itoa(c.revision),
	}
	if len(all) > 0 {
		out["count"] = len(all)
	}
	if size, _ := strconv.Atoi(c.query.Get("pagesize")); size > 0 {
		page, _ := strconv.Atoi(c.query.Get("page"))
		size = min(size, len(all))
		start := min(size*min(max(page, 1)-1, len(all)), len(all))
		end := min(start+size, len(all))
		if end < len(all) {
			// Rancher offers this link but ignores "continue", so it leads to the same page for ever.
			next := maps.Clone(c.query)
			next.Set("continue", strconv.Itoa(end))
			out["continue"], out["pagination"] = strconv.Itoa(end), object{"partial": true, "next": self + "?" + next.Encode()}
		}
		all = all[start:end]
	}
	shown := make([]object, len(all))
	for i, item := range all {
		shown[i] = item.show()
	}
	out["data"] = shown
	return respond(http.StatusOK, out)
}
