package standin

import (
	"net/http"
	"regexp"
	"strings"
)

var rulesReviewPath = regexp.MustCompile(`/apis/authorization\.k8s\.io/v1/selfsubjectrulesreviews`)

func registerKubernetesLists(w *world) { w.route(rulesReviewPath, reviewRules) }

// reviewRules is Kubernetes' answer to "what may I do in this namespace?", as far as reading goes. It includes
// the rules of the whole cluster. Rancher grants a project, a cluster or a namespace by its name.
func reviewRules(c *call, _ []string) *reply {
	refusal := c.parseBody()
	namespace := text(c.body, "spec", "namespace")
	switch {
	case refusal != nil || c.method != http.MethodPost:
		return refusal
	case namespace == "":
		return failure(http.StatusBadRequest, "BadRequest", "no namespace on request")
	}
	rules := []any{object{"verbs": []any{"*"}, "apiGroups": []any{"*"}, "resources": []any{"*"}}}
	if !c.isAdmin() {
		rules = []any{}
		for _, of := range c.reviewed(namespace) {
			for _, verb := range []string{"get", "list"} {
				if rule := of.ruleFor(verb, namespace); rule != nil {
					rules = append(rules, rule)
				}
			}
		}
	}
	c.body["status"] = object{"resourceRules": rules, "nonResourceRules": []any{}, "incomplete": false}
	return respond(http.StatusCreated, c.body)
}

// reviewed is the call under each type that a review covers.
func (c *call) reviewed(namespace string) []*call {
	calls := []*call{c.as("namespace"), c.as("v1:configmap"), c.as("v1:secret")}
	for _, kinds := range c.kubernetesKinds() {
		for _, k := range kinds {
			if k.group != "" {
				calls = append(calls, c.as(k.name))
			}
		}
	}
	if c.cluster != "local" {
		return calls
	}
	if project := c.projectBacking(namespace); project != nil {
		calls[2] = c.as("secret")
		calls[2].cluster, calls[2].project = text(project.obj, "clusterId"), project.id
	}
	for _, name := range []string{
		"user", "globalRole", "globalRoleBinding", "roleTemplate", "clusterRoleTemplateBinding", "projectRoleTemplateBinding",
		"project", "cluster", "setting", "podSecurityAdmissionConfigurationTemplate", "clusterRegistrationToken", "nodeDriver",
		"kontainerDriver", "fleetWorkspace", "oidcClient",
	} {
		management := c.as(name)
		management.cluster = ""
		calls = append(calls, management)
	}
	return calls
}

// ruleFor is nil where the caller may not use the verb on any object of the call's type.
func (c *call) ruleFor(verb, namespace string) object {
	prefix := ""
	if c.kind.namespaced {
		prefix = namespace + map[bool]string{false: ":", true: "/"}[c.kind.isV1()]
	}
	rule := object{"verbs": []any{verb}, "apiGroups": []any{c.kind.group}, "resources": []any{c.kind.resource}}
	if c.permitted(verb, prefix, nil) {
		return rule
	}
	for _, r := range c.all(c.cluster, c.kind.name) {
		if strings.HasPrefix(r.id, prefix) && c.permitted(verb, r.id, r) {
			rule["resourceNames"] = append(items(rule, "resourceNames"), r.name())
		}
	}
	if rule["resourceNames"] == nil {
		return nil
	}
	return rule
}
