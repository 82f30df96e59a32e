package access

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func projectBinding() resource.Definition {
	projectID := fields.String("Project in which the role applies, as `<cluster>:<project>`.").Check(check.ProjectID)
	return binding("project", behaviour.ProjectRoleTemplateBinding(), projectID)
}

func projectBindingLookup() resource.Lookup { return bindingLookup(projectBinding(), "project") }
