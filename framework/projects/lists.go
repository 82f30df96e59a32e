// Package projects holds the framework's types for projects and namespaces.
package projects

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/inventory"
)

func projectFilters() fw.Filters { return fw.ByName("display name").InCluster() }

func namespaceFilters() fw.Filters {
	return fw.ByName("name").InCluster().With("project_id", fw.Filter{
		Description: "Only those in this project. Set this or `cluster_id`.",
		Validators: []validator.String{
			fw.Check(check.ProjectID),
			stringvalidator.ExactlyOneOf(path.MatchRoot("cluster_id"), path.MatchRoot("project_id")),
		},
	})
}

type projectRow struct {
	fw.Common
	ClusterID   string `tfsdk:"cluster_id"`
	Description string `tfsdk:"description"`
}

// NewProjects returns the data source rancher2_projects.
func NewProjects() datasource.DataSource {
	return &fw.Plural[projectRow]{
		Noun: "projects", Description: "Lists the projects that the provider's user can see, in one cluster or in all.",
		Filters: projectFilters(), Inventory: inventory.ListProjects, Columns: fw.Columns("cluster_id", "description"),
		RowDescription: "`builtin` marks each cluster's `Default` and `System`.",
		Row: func(e inventory.Entry) projectRow {
			return projectRow{fw.CommonOf(e), e.String("clusterId"), e.String("description")}
		},
	}
}

type namespaceRow struct {
	fw.Common
	ProjectID   string `tfsdk:"project_id"`
	Description string `tfsdk:"description"`
}

// NewNamespaces returns the data source rancher2_namespaces.
func NewNamespaces() datasource.DataSource {
	return &fw.Plural[namespaceRow]{
		Noun:        "namespaces",
		Description: "Lists the namespaces of a cluster or of a project that the provider's user can see.",
		Filters:     namespaceFilters(), Inventory: inventory.ListNamespaces,
		Columns: fw.Columns("project_id", "description"),
		RowDescription: "`project_id` is empty for a namespace in no project. " +
			"`builtin` marks those of Kubernetes, Rancher and Fleet.",
		Row: func(e inventory.Entry) namespaceRow {
			return namespaceRow{fw.CommonOf(e), e.String("projectId"), e.String("description")}
		},
	}
}

// Lists returns the area's list resources.
func Lists() []fw.Lister {
	secrets := func(typeName, what, wireType string) fw.Lister {
		return fw.Lister{
			Type:        typeName,
			Description: "Lists a project's " + what + ": the project-wide ones, and those of single namespaces.",
			Filters: fw.ByName("name").With("namespace", fw.Filter{Description: "Only those of this namespace alone."}).
				With("project_id", fw.Filter{
					Description: "Project whose " + what + " to list.",
					Required:    true,
					Validators:  []validator.String{fw.Check(check.ProjectID)},
				}),
			BuiltIn:   "those in Rancher's own namespaces, and those that another object owns",
			Inventory: inventory.ListProjectSecrets(wireType),
		}
	}
	return []fw.Lister{
		secrets("rancher2_secret", "opaque secrets", "secret"),
		secrets("rancher2_registry", "registry credentials", "dockerCredential"),
		secrets("rancher2_certificate", "certificates", "certificate"),
		{
			Type: "rancher2_project", Description: "Lists projects, in one cluster or in all.",
			Filters: projectFilters(), BuiltIn: "each cluster's `Default` and `System`",
			Inventory: inventory.ListProjects,
		},
		{
			Type: "rancher2_namespace", Description: "Lists the namespaces of a cluster or of a project.",
			Filters: namespaceFilters(), BuiltIn: "the namespaces of Kubernetes, Rancher and Fleet",
			Inventory: inventory.ListNamespaces,
		},
		{
			Type:        "rancher2_project_namespace",
			Description: "Lists the namespaces that are in a project, in one project or in all of a cluster.",
			Filters:     namespaceFilters(), BuiltIn: "the namespaces of Kubernetes, Rancher and Fleet",
			Inventory: inventory.ListPlacedNamespaces,
		},
	}
}
