package standin

import (
	"net/http"
	"regexp"
	"slices"
)

// This file is Rancher's own group, management.cattle.io, as Kubernetes' API serves it.

// needsLocalCluster reports whether Rancher keeps a path from users who may not read the cluster "local".
// The exceptions are AllowAll in pkg/api/steve/disallow; the check is matchManagementCRDs in pkg/api/steve/proxy.
func (c *call) needsLocalCluster(path []string) bool {
	if c.cluster != "local" || len(path) < 4 || path[0] != "apis" || path[1] != "management.cattle.io" {
		return false
	}
	resource := path[3]
	if resource == "namespaces" && len(path) > 5 {
		resource = path[5]
	}
	if resource == "users" {
		return !c.atLeast("2.13")
	}
	return !slices.Contains([]string{
		"clusterproxyconfigs", "clusterroletemplatebindings", "globalrolebindings", "globalroles", "oidcclients",
		"podsecurityadmissionconfigurationtemplates", "projects", "projectroletemplatebindings",
	}, resource)
}

var managementObjectPath = regexp.MustCompile(`/apis/management\.cattle\.io/v3/(?:` +
	`namespaces/([^/]+)/(projects|clusterroletemplatebindings|projectroletemplatebindings)|` +
	`(clusters|roletemplates|settings|nodedrivers|kontainerdrivers|fleetworkspaces|users|globalroles|globalrolebindings|` +
	`podsecurityadmissionconfigurationtemplates|oidcclients))/([^/]+)`)

// patchManagementObject is a merge patch. It answers with the metadata alone.
func patchManagementObject(c *call, match []string) *reply {
	if c.cluster != "local" || c.method != http.MethodPatch {
		return nil
	}
	namespace, plural, name := match[1], match[2]+match[3], match[4]
	c.kind, c.cluster, c.id = c.byPath[rootManagement+"/"+plural], "", name
	if namespace != "" {
		c.id = namespace + ":" + name
	}
	if refusal := c.parseBody(); refusal != nil {
		return refusal
	}
	if refusal := c.patchMirror(c); refusal != nil {
		return refusal
	}
	o := c.get("", c.kind.name, c.id).obj
	metadata := object{"name": name, "labels": o["labels"], "annotations": o["annotations"]}
	return respond(http.StatusOK, object{"apiVersion": "management.cattle.io/v3", "metadata": metadata})
}
