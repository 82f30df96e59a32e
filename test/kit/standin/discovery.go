package standin

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

type servedSchema struct {
	*schema
	Type  string `json:"type"`
	Links object `json:"links"`
}

func (c *call) servedSchemas(root string) (out []servedSchema) {
	base := c.rootURL(root, c.cluster, c.project)
	for _, id := range slices.Sorted(maps.Keys(c.schemas[root])) {
		s := c.schemas[root][id]
		if k := c.byPath[root+"/"+strings.ToLower(id)]; k != nil && (!c.served(k) || k.isV1() && !c.inCluster(k)) {
			continue
		}
		if driver := c.driverSchemas[id]; driver != "" && !c.driverActive("nodeDriver", driver) {
			continue
		}
		links := object{"self": base + "/schemas/" + id}
		if len(s.CollectionMethods) > 0 {
			links["collection"] = base + "/" + strings.ToLower(s.PluralName)
		}
		out = append(out, servedSchema{s, "schema", links})
	}
	return out
}

func (c *call) serveSchemas(root string, id []string) *reply {
	schemas := c.servedSchemas(root)
	if len(id) == 0 {
		return respond(http.StatusOK, object{"type": "collection", "resourceType": "schema", "links": object{"self": c.schemasURL}, "data": schemas})
	}
	for _, s := range schemas {
		if strings.EqualFold(s.ID, id[0]) {
			return respond(http.StatusOK, s)
		}
	}
	return failure(http.StatusNotFound, "NotFound", "no such schema")
}

func (c *call) rootLinks(root string) object {
	links := object{"self": c.rootURL(root, c.cluster, ""), "schemas": c.schemasURL}
	for _, s := range c.servedSchemas(root) {
		if collection := s.Links["collection"]; collection != nil {
			links[s.PluralName] = collection
		}
	}
	return links
}

func (c *call) v3Root() *reply {
	return respond(http.StatusOK, object{
		"type": "apiRoot", "baseType": "apiRoot", "links": c.rootLinks(rootManagement),
		"apiVersion": object{"group": "management.cattle.io", "path": "/v3", "version": "v3"},
	})
}

func (c *call) v1Root() *reply {
	links := c.rootLinks(rootV1)
	return respond(http.StatusOK, object{
		"type": "collection", "resourceType": "apiRoot", "links": object{"self": links["self"]}, "actions": object{},
		"data": []any{object{"id": "v1", "type": "apiRoot", "links": links}},
	})
}
