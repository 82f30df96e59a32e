package projects

import (
	"context"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

type psaTemplateResource struct{ fw.Stored[psaTemplateModel] }

// NewPodSecurityAdmissionConfigurationTemplate returns rancher2_pod_security_admission_configuration_template.
func NewPodSecurityAdmissionConfigurationTemplate() resource.Resource {
	return &psaTemplateResource{fw.Stored[psaTemplateModel]{
		Type:     "rancher2_pod_security_admission_configuration_template",
		Timeouts: fw.Timeouts{Create: 10 * time.Minute, Update: 10 * time.Minute, Delete: 10 * time.Minute},
		Import:   fw.Import{Form: "<name>"},
	}}
}

func (*psaTemplateResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A Pod Security Admission configuration that clusters can take as their default.",
		Attributes: map[string]schema.Attribute{
			"id":          fw.ID(),
			"annotations": fw.Keys("Annotations of the object. The state also holds those that Rancher or anyone else adds, which are never a change. When omitted, what this provider applied is removed, and anything else is kept."),
			"description": schema.StringAttribute{
				Description:   "What the template is for. Unset by default.",
				Optional:      true,
				Computed:      true,
				PlanModifiers: []planmodifier.String{fw.Unset()},
			},
			"labels": fw.Keys("Labels of the object. The state also holds those that Rancher or anyone else adds, which are never a change. When omitted, what this provider applied is removed, and anything else is kept."),
			"name": schema.StringAttribute{
				Description:   "Name of the template, which is also its id. Changing it replaces the resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.DNSSubdomain)},
				PlanModifiers: []planmodifier.String{fw.Replace()},
			},
		},
		Blocks: map[string]schema.Block{
			"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),
			"defaults": schema.ListNestedBlock{
				Description: "Standards for the namespaces that have no pod security labels. Required. At most 1.",
				Validators:  []validator.List{listvalidator.IsRequired(), listvalidator.SizeAtMost(1)},
				NestedObject: schema.NestedBlockObject{
					Attributes: map[string]schema.Attribute{
						"audit": schema.StringAttribute{
							Description:   "Pod security standard below which a pod is noted in the audit log. One of `privileged`, `baseline`, `restricted`. Defaults to `privileged`.",
							Optional:      true,
							Computed:      true,
							Default:       stringdefault.StaticString("privileged"),
							Validators:    []validator.String{fw.Check(check.OneOf([]string{"privileged", "baseline", "restricted"}))},
							PlanModifiers: []planmodifier.String{fw.SameIf(fw.Equality{Text: strings.EqualFold})},
						},
						"audit_version": schema.StringAttribute{
							Description: "Kubernetes version of the standard for `audit`, such as `v1.34`. Defaults to `latest`.",
							Optional:    true,
							Computed:    true,
							Default:     stringdefault.StaticString("latest"),
							Validators:  []validator.String{fw.Check(check.StandardVersion)},
						},
						"enforce": schema.StringAttribute{
							Description:   "Pod security standard below which a pod is refused. One of `privileged`, `baseline`, `restricted`. Defaults to `privileged`.",
							Optional:      true,
							Computed:      true,
							Default:       stringdefault.StaticString("privileged"),
							Validators:    []validator.String{fw.Check(check.OneOf([]string{"privileged", "baseline", "restricted"}))},
							PlanModifiers: []planmodifier.String{fw.SameIf(fw.Equality{Text: strings.EqualFold})},
						},
						"enforce_version": schema.StringAttribute{
							Description: "Kubernetes version of the standard for `enforce`, such as `v1.34`. Defaults to `latest`.",
							Optional:    true,
							Computed:    true,
							Default:     stringdefault.StaticString("latest"),
							Validators:  []validator.String{fw.Check(check.StandardVersion)},
						},
						"warn": schema.StringAttribute{
							Description:   "Pod security standard below which a pod earns its author a warning. One of `privileged`, `baseline`, `restricted`. Defaults to `privileged`.",
							Optional:      true,
							Computed:      true,
							Default:       stringdefault.StaticString("privileged"),
							Validators:    []validator.String{fw.Check(check.OneOf([]string{"privileged", "baseline", "restricted"}))},
							PlanModifiers: []planmodifier.String{fw.SameIf(fw.Equality{Text: strings.EqualFold})},
						},
						"warn_version": schema.StringAttribute{
							Description: "Kubernetes version of the standard for `warn`, such as `v1.34`. Defaults to `latest`.",
							Optional:    true,
							Computed:    true,
							Default:     stringdefault.StaticString("latest"),
							Validators:  []validator.String{fw.Check(check.StandardVersion)},
						},
					},
				},
			},
			"exemptions": schema.ListNestedBlock{
				Description: "What is never checked. Unset by default. At most 1.",
				Validators:  []validator.List{listvalidator.SizeAtMost(1)},
				NestedObject: schema.NestedBlockObject{
					Attributes: map[string]schema.Attribute{
						"namespaces": schema.ListAttribute{
							Description:   "Namespaces whose pods are exempt. Unset by default.",
							ElementType:   types.StringType,
							Optional:      true,
							Computed:      true,
							Validators:    []validator.List{listvalidator.ValueStringsAre(fw.Check(check.DNSLabel)), listvalidator.NoNullValues()},
							PlanModifiers: []planmodifier.List{fw.Unset()},
						},
						"runtime_classes": schema.ListAttribute{
							Description:   "Runtime classes whose pods are exempt. Unset by default.",
							ElementType:   types.StringType,
							Optional:      true,
							Computed:      true,
							Validators:    []validator.List{listvalidator.ValueStringsAre(fw.Check(check.DNSSubdomain)), listvalidator.NoNullValues()},
							PlanModifiers: []planmodifier.List{fw.Unset()},
						},
						"usernames": schema.ListAttribute{
							Description:   "Users whose requests are exempt. Unset by default.",
							ElementType:   types.StringType,
							Optional:      true,
							Computed:      true,
							Validators:    []validator.List{listvalidator.NoNullValues()},
							PlanModifiers: []planmodifier.List{fw.Unset()},
						},
					},
				},
			},
		},
	}
}

type psaTemplateModel struct {
	ID          types.String                 `tfsdk:"id"`
	Timeouts    timeouts.Value               `tfsdk:"timeouts"`
	Annotations types.Map                    `tfsdk:"annotations"`
	Defaults    []psaTemplateDefaultsModel   `tfsdk:"defaults"`
	Description types.String                 `tfsdk:"description"`
	Exemptions  []psaTemplateExemptionsModel `tfsdk:"exemptions"`
	Labels      types.Map                    `tfsdk:"labels"`
	Name        types.String                 `tfsdk:"name"`
}

func (psaTemplateModel) Store(clients *shared.Clients) shared.Store {
	return clients.Management("podSecurityAdmissionConfigurationTemplates")
}

func (m psaTemplateModel) Write(w fw.Writer, prior psaTemplateModel) {
	w.Keys("annotations", prior.Annotations, m.Annotations)
	fw.WriteOne(w, "configuration.defaults", prior.Defaults, m.Defaults, fw.Wire{ClearsToNull: true})
	w.Set("description", prior.Description, m.Description)
	fw.WriteOne(w, "configuration.exemptions", prior.Exemptions, m.Exemptions, fw.Wire{Shared: true})
	w.Keys("labels", prior.Labels, m.Labels)
	w.Set("name", prior.Name, m.Name)
}

func (m psaTemplateModel) Read(object shared.Object) psaTemplateModel {
	fw.Read(&m.Annotations, object.Get("annotations"))
	m.Defaults = fw.ReadOne(m.Defaults, object.Get("configuration.defaults"))
	fw.Read(&m.Description, object.Get("description"))
	m.Exemptions = fw.ReadOne(m.Exemptions, object.Get("configuration.exemptions"))
	fw.Read(&m.Labels, object.Get("labels"))
	fw.Read(&m.Name, object.Get("name"))
	return m
}

type psaTemplateDefaultsModel struct {
	Audit          types.String `tfsdk:"audit"`
	AuditVersion   types.String `tfsdk:"audit_version"`
	Enforce        types.String `tfsdk:"enforce"`
	EnforceVersion types.String `tfsdk:"enforce_version"`
	Warn           types.String `tfsdk:"warn"`
	WarnVersion    types.String `tfsdk:"warn_version"`
}

func (m psaTemplateDefaultsModel) Write(w fw.Writer, prior psaTemplateDefaultsModel) {
	w.Set("audit", prior.Audit, m.Audit, fw.Wire{HasDefault: true, OneOf: []string{"privileged", "baseline", "restricted"}})
	w.Set("audit-version", prior.AuditVersion, m.AuditVersion, fw.Wire{HasDefault: true})
	w.Set("enforce", prior.Enforce, m.Enforce, fw.Wire{HasDefault: true, OneOf: []string{"privileged", "baseline", "restricted"}})
	w.Set("enforce-version", prior.EnforceVersion, m.EnforceVersion, fw.Wire{HasDefault: true})
	w.Set("warn", prior.Warn, m.Warn, fw.Wire{HasDefault: true, OneOf: []string{"privileged", "baseline", "restricted"}})
	w.Set("warn-version", prior.WarnVersion, m.WarnVersion, fw.Wire{HasDefault: true})
}

func (m psaTemplateDefaultsModel) Read(object shared.Object) psaTemplateDefaultsModel {
	fw.Read(&m.Audit, object.Get("audit"), fw.Equality{Text: strings.EqualFold})
	fw.Read(&m.AuditVersion, object.Get("audit-version"))
	fw.Read(&m.Enforce, object.Get("enforce"), fw.Equality{Text: strings.EqualFold})
	fw.Read(&m.EnforceVersion, object.Get("enforce-version"))
	fw.Read(&m.Warn, object.Get("warn"), fw.Equality{Text: strings.EqualFold})
	fw.Read(&m.WarnVersion, object.Get("warn-version"))
	return m
}

type psaTemplateExemptionsModel struct {
	Namespaces     types.List `tfsdk:"namespaces"`
	RuntimeClasses types.List `tfsdk:"runtime_classes"`
	Usernames      types.List `tfsdk:"usernames"`
}

func (m psaTemplateExemptionsModel) Write(w fw.Writer, prior psaTemplateExemptionsModel) {
	w.Set("namespaces", prior.Namespaces, m.Namespaces)
	w.Set("runtimeClasses", prior.RuntimeClasses, m.RuntimeClasses)
	w.Set("usernames", prior.Usernames, m.Usernames)
}

func (m psaTemplateExemptionsModel) Read(object shared.Object) psaTemplateExemptionsModel {
	fw.Read(&m.Namespaces, object.Get("namespaces"))
	fw.Read(&m.RuntimeClasses, object.Get("runtimeClasses"))
	fw.Read(&m.Usernames, object.Get("usernames"))
	return m
}
