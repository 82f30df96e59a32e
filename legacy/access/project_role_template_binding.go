package access

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func projectBinding() resource.Definition {
	def := binding("project", "<project's namespace>:<name>", fields.String("Project in which the role applies, as `<cluster>:<project>`.").Check(check.ProjectID))
	def.Store = func(c *shared.Clients, _ fields.Values) shared.Store { return c.ProjectRoleBindings() }
	return def
}

func projectBindingLookup() resource.Lookup { return bindingLookup(projectBinding(), "project") }
