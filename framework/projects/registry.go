package projects

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

type registryResource struct{ fw.Stored[registryModel] }

// NewRegistry returns rancher2_registry.
func NewRegistry() resource.Resource {
	return &registryResource{fw.Stored[registryModel]{
		Type:     "rancher2_registry",
		Timeouts: fw.Timeouts{Create: 10 * time.Minute, Update: 10 * time.Minute, Delete: 10 * time.Minute},
		Import:   fw.Import{Form: "<namespace>.<project_id>.<namespace>:<name> for one in a namespace, as in shop.local:p-abcde.shop:db. For a project-wide one it is <project_id>.<the project's backing namespace>:<name>, as in local:p-abcde.local-p-abcde:db, or local:p-abcde.p-abcde:db in an older project", Parse: shared.ParseProjectSecretID},
		AnyOrder: []string{"registries"},
	}}
}

func (*registryResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Credentials for pulling images from container registries, in one namespace or in all the namespaces of a project.",
		Attributes: map[string]schema.Attribute{
			"id":          fw.ID(),
			"annotations": fw.Keys("Annotations of the object. The state also holds those that Rancher or anyone else adds, which are never a change. When omitted, what this provider applied is removed, and anything else is kept."),
			"description": schema.StringAttribute{
				Description:   "What the registry secret is for. Unset by default.",
				Optional:      true,
				Computed:      true,
				PlanModifiers: []planmodifier.String{fw.Unset()},
			},
			"labels": fw.Keys("Labels of the object. The state also holds those that Rancher or anyone else adds, which are never a change. When omitted, what this provider applied is removed, and anything else is kept."),
			"name": schema.StringAttribute{
				Description:   "Name of the registry secret, which pods give in `imagePullSecrets`. Changing it replaces the resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.DNSSubdomain)},
				PlanModifiers: []planmodifier.String{fw.Replace()},
			},
			"namespace_id": schema.StringAttribute{
				Description:   "Namespace that holds the registry secret. When omitted, Rancher copies it into every namespace of the project. Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.DNSLabel)},
				PlanModifiers: []planmodifier.String{fw.Unset(), fw.Replace()},
			},
			"project_id": schema.StringAttribute{
				Description:   "Project that holds the registry secret. With `namespace_id` it follows the namespace, and only another cluster is a change. Changing it replaces the resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.ProjectID)},
				PlanModifiers: []planmodifier.String{fw.KeepWhen(shared.FollowsNamespace), fw.Replace()},
			},
		},
		Blocks: map[string]schema.Block{
			"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),
			"registries": schema.ListNestedBlock{
				Description: "A registry and its account. Each address may appear once, and their order does not count. Required.",
				Validators:  []validator.List{listvalidator.IsRequired(), fw.UniqueBy("address")},
				NestedObject: schema.NestedBlockObject{
					Attributes: map[string]schema.Attribute{
						"address": schema.StringAttribute{
							Description: "Host of the registry, such as `registry.example.com:5000`.",
							Required:    true,
						},
						"password": schema.StringAttribute{
							Description:   "Password or token of that user. Rancher never returns it, so it is empty after an import. Unset by default.",
							Optional:      true,
							Computed:      true,
							Sensitive:     true,
							PlanModifiers: []planmodifier.String{fw.Unset()},
						},
						"username": schema.StringAttribute{
							Description:   "User to sign in as. Unset by default.",
							Optional:      true,
							Computed:      true,
							PlanModifiers: []planmodifier.String{fw.Unset()},
						},
					},
				},
			},
		},
	}
}

type registryModel struct {
	ID          types.String              `tfsdk:"id"`
	Timeouts    timeouts.Value            `tfsdk:"timeouts"`
	Annotations types.Map                 `tfsdk:"annotations"`
	Description types.String              `tfsdk:"description"`
	Labels      types.Map                 `tfsdk:"labels"`
	Name        types.String              `tfsdk:"name"`
	NamespaceID types.String              `tfsdk:"namespace_id"`
	ProjectID   types.String              `tfsdk:"project_id"`
	Registries  []registryRegistriesModel `tfsdk:"registries"`
}

func (m registryModel) Store(clients *shared.Clients) shared.Store {
	return clients.Registries(m.ProjectID.ValueString(), m.NamespaceID.ValueString())
}

func (m registryModel) Write(w fw.Writer, prior registryModel) {
	w.Keys("annotations", prior.Annotations, m.Annotations)
	w.Set("description", prior.Description, m.Description)
	w.Keys("labels", prior.Labels, m.Labels)
	w.Set("name", prior.Name, m.Name)
	w.Set("namespaceId", prior.NamespaceID, m.NamespaceID)
	w.Set("projectId", prior.ProjectID, m.ProjectID)
	fw.WriteKeyed(w, "registries", prior.Registries, m.Registries)
}

func (m registryModel) Read(object shared.Object) registryModel {
	fw.Read(&m.Annotations, object.Get("annotations"))
	fw.Read(&m.Description, object.Get("description"))
	fw.Read(&m.Labels, object.Get("labels"))
	fw.Read(&m.Name, object.Get("name"))
	fw.Read(&m.NamespaceID, object.Get("namespaceId"))
	fw.Read(&m.ProjectID, object.Get("projectId"))
	m.Registries = fw.ReadKeyed(m.Registries, object.Get("registries"))
	return m
}

type registryRegistriesModel struct {
	Address  types.String `tfsdk:"address"`
	Password types.String `tfsdk:"password"`
	Username types.String `tfsdk:"username"`
}

func (m registryRegistriesModel) Write(w fw.Writer, prior registryRegistriesModel) {
	w.Set("password", prior.Password, m.Password, fw.Wire{Hidden: true})
	w.Set("username", prior.Username, m.Username)
}

func (m registryRegistriesModel) Read(object shared.Object) registryRegistriesModel {
	fw.Read(&m.Username, object.Get("username"))
	return m
}

func (m registryRegistriesModel) Key() string { return m.Address.ValueString() }

func (m registryRegistriesModel) WithKey(key string) registryRegistriesModel {
	m.Address = types.StringValue(key)
	return m
}
