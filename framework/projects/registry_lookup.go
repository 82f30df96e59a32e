package projects

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
)

type registryLookup struct{ fw.Lookup[registryLookupModel] }

// NewRegistryLookup returns the data source rancher2_registry.
func NewRegistryLookup() datasource.DataSource {
	return &registryLookup{fw.Lookup[registryLookupModel]{
		Type:      "rancher2_registry",
		Behaviour: behaviour.Registry(),
		FindBy:    []string{"project_id", "name", "namespace_id"},
	}}
}

func (*registryLookup) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Finds a registry secret of a project, or of one of its namespaces, by " +
			"name.",
		Attributes: fw.WithLookupID(map[string]schema.Attribute{
			"annotations": schema.MapAttribute{
				Description: "Annotations of the object. The state also holds those that Rancher or " +
					"anyone else adds, which are never a change.",
				ElementType: types.StringType,
				Computed:    true,
			},
			"description": schema.StringAttribute{
				Description: "What the registry secret is for.",
				Computed:    true,
			},
			"labels": schema.MapAttribute{
				Description: "Labels of the object. The state also holds those that Rancher or anyone " +
					"else adds, which are never a change.",
				ElementType: types.StringType,
				Computed:    true,
			},
			"name": schema.StringAttribute{
				Description: "Name of the registry secret.",
				Required:    true,
			},
			"namespace_id": schema.StringAttribute{
				Description: "Namespace that holds the registry secret. When omitted, it is looked " +
					"for among the project-wide ones.",
				Optional:   true,
				Validators: []validator.String{fw.Check(check.DNSLabel)},
			},
			"project_id": schema.StringAttribute{
				Description: "Project that holds the registry secret.",
				Required:    true,
				Validators:  []validator.String{fw.Check(check.ProjectID)},
			},
			"registries": schema.ListAttribute{
				Description: "The registries and their accounts. Rancher never returns a password, so " +
					"each is empty.",
				ElementType: fw.ObjectOf[registryLookupRegistriesModel](),
				Computed:    true,
				Sensitive:   true,
			},
		}),
	}
}

type registryLookupModel struct {
	ID          types.String                    `tfsdk:"id"`
	Annotations types.Map                       `tfsdk:"annotations" wire:",Metadata"`
	Description types.String                    `tfsdk:"description"`
	Labels      types.Map                       `tfsdk:"labels" wire:",Metadata"`
	Name        types.String                    `tfsdk:"name"`
	NamespaceID types.String                    `tfsdk:"namespace_id"`
	ProjectID   types.String                    `tfsdk:"project_id"`
	Registries  []registryLookupRegistriesModel `tfsdk:"registries" wire:",KeyedBy=address"`
}

type registryLookupRegistriesModel struct {
	Address  types.String `tfsdk:"address"`
	Password types.String `tfsdk:"password" wire:",Hidden,Sensitive"`
	Username types.String `tfsdk:"username"`
}
