package projects

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
)

type registryResource struct{ fw.Stored[registryModel] }

// NewRegistry returns rancher2_registry.
func NewRegistry() resource.Resource {
	return &registryResource{fw.Stored[registryModel]{
		Type:      "rancher2_registry",
		Behaviour: behaviour.Registry(),
		Timeouts:  lifecycle.Minutes(10),
	}}
}

func (*registryResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Credentials for pulling images from container registries, in one " +
			"namespace or in all the namespaces of a project.",
		Attributes: fw.WithPortedMetadata(map[string]schema.Attribute{
			"description": schema.StringAttribute{
				Description:   "What the registry secret is for. Unset by default.",
				Optional:      true,
				Computed:      true,
				PlanModifiers: []planmodifier.String{fw.PlainOptional()},
			},
			"name": schema.StringAttribute{
				Description: "Name of the registry secret, which pods give in `imagePullSecrets`. " +
					"Changing it replaces the resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.DNSSubdomain)},
				PlanModifiers: []planmodifier.String{fw.ForceNew()},
			},
			"namespace_id": schema.StringAttribute{
				Description: "Namespace that holds the registry secret. When omitted, Rancher copies " +
					"it into every namespace of the project. Changing it replaces the " +
					"resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.DNSLabel)},
				PlanModifiers: []planmodifier.String{fw.PlainOptional(), fw.ForceNew()},
			},
			"project_id": schema.StringAttribute{
				Description: "Project that holds the registry secret. With `namespace_id` it follows " +
					"the namespace, and only another cluster is a change. Changing it " +
					"replaces the resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.ProjectID)},
				PlanModifiers: []planmodifier.String{fw.KeepWhen(behaviour.FollowsNamespace), fw.ForceNew()},
			},
		}),
		Blocks: map[string]schema.Block{
			"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),
			"registries": schema.ListNestedBlock{
				Description: "A registry and its account. Each address may appear once, and their " +
					"order does not count. Required.",
				Validators: []validator.List{listvalidator.IsRequired()},
				NestedObject: schema.NestedBlockObject{
					Attributes: map[string]schema.Attribute{
						"address": schema.StringAttribute{
							Description: "Host of the registry, such as `registry.example.com:5000`.",
							Required:    true,
						},
						"password": schema.StringAttribute{
							Description: "Password or token of that user. Rancher never returns it, so it is " +
								"empty after an import. Unset by default.",
							Optional:      true,
							Computed:      true,
							Sensitive:     true,
							PlanModifiers: []planmodifier.String{fw.PlainOptional()},
						},
						"password_wo": schema.StringAttribute{
							Description: "Write-only form of `password`. It needs `password_wo_version`. Unset by " +
								"default. No plan or state holds it. Needs Terraform or OpenTofu 1.11 or " +
								"later.",
							Optional:   true,
							Sensitive:  true,
							WriteOnly:  true,
							Validators: []validator.String{fw.InPlaceOf("password")},
						},
						"password_wo_version": schema.Int64Attribute{
							Description: "Set it to 1 beside `password_wo`, and raise it to have a new value " +
								"sent. 0 is the same as none. At least 0. Unset by default.",
							Optional:      true,
							Computed:      true,
							Validators:    []validator.Int64{int64validator.AtLeast(0)},
							PlanModifiers: []planmodifier.Int64{fw.PlainOptional()},
						},
						"username": schema.StringAttribute{
							Description:   "User to sign in as. Unset by default.",
							Optional:      true,
							Computed:      true,
							PlanModifiers: []planmodifier.String{fw.PlainOptional()},
						},
					},
				},
			},
		},
	}
}

type registryModel struct {
	fw.Metadata
	Timeouts    timeouts.Value            `tfsdk:"timeouts"`
	Description types.String              `tfsdk:"description"`
	Name        types.String              `tfsdk:"name"`
	NamespaceID types.String              `tfsdk:"namespace_id"`
	ProjectID   types.String              `tfsdk:"project_id"`
	Registries  []registryRegistriesModel `tfsdk:"registries" wire:",KeyedBy=address"`
}

type registryRegistriesModel struct {
	Address           types.String `tfsdk:"address"`
	Password          types.String `tfsdk:"password" wire:",Hidden"`
	PasswordWO        types.String `tfsdk:"password_wo" wire:",Local"`
	PasswordWOVersion types.Int64  `tfsdk:"password_wo_version" wire:",Local"`
	Username          types.String `tfsdk:"username"`
}
