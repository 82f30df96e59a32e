package projects

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
)

type podSecurityAdmissionConfigurationTemplateResource struct {
	fw.Stored[podSecurityAdmissionConfigurationTemplateModel]
}

// NewPodSecurityAdmissionConfigurationTemplate returns rancher2_pod_security_admission_configuration_template.
func NewPodSecurityAdmissionConfigurationTemplate() resource.Resource {
	return &podSecurityAdmissionConfigurationTemplateResource{fw.Stored[podSecurityAdmissionConfigurationTemplateModel]{
		Type:      "rancher2_pod_security_admission_configuration_template",
		Behaviour: behaviour.PodSecurityAdmissionConfigurationTemplate(),
		Timeouts:  lifecycle.Minutes(10),
	}}
}

func (*podSecurityAdmissionConfigurationTemplateResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A Pod Security Admission configuration that clusters can take as their " +
			"default.",
		Attributes: fw.WithPortedMetadata(map[string]schema.Attribute{
			"description": schema.StringAttribute{
				Description:   "What the template is for. Unset by default.",
				Optional:      true,
				Computed:      true,
				PlanModifiers: []planmodifier.String{fw.PlainOptional()},
			},
			"name": schema.StringAttribute{
				Description: "Name of the template, which is also its id. Changing it replaces the " +
					"resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.DNSSubdomain)},
				PlanModifiers: []planmodifier.String{fw.ForceNew()},
			},
		}),
		Blocks: map[string]schema.Block{
			"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),
			"defaults": schema.ListNestedBlock{
				Description: "Standards for the namespaces that have no pod security labels. " +
					"Required. At most 1.",
				Validators: []validator.List{listvalidator.IsRequired(), listvalidator.SizeAtMost(1)},
				NestedObject: schema.NestedBlockObject{
					Attributes: map[string]schema.Attribute{
						"audit": schema.StringAttribute{
							Description: "Pod security standard below which a pod is noted in the audit log. One " +
								"of `privileged`, `baseline`, `restricted`. Defaults to `privileged`.",
							Optional:   true,
							Computed:   true,
							Default:    stringdefault.StaticString("privileged"),
							Validators: []validator.String{fw.OneOf("privileged", "baseline", "restricted")},
						},
						"audit_version": schema.StringAttribute{
							Description: "Kubernetes version of the standard for `audit`, such as `v1.34`. " +
								"Defaults to `latest`.",
							Optional:   true,
							Computed:   true,
							Default:    stringdefault.StaticString("latest"),
							Validators: []validator.String{fw.Check(check.StandardVersion)},
						},
						"enforce": schema.StringAttribute{
							Description: "Pod security standard below which a pod is refused. One of " +
								"`privileged`, `baseline`, `restricted`. Defaults to `privileged`.",
							Optional:   true,
							Computed:   true,
							Default:    stringdefault.StaticString("privileged"),
							Validators: []validator.String{fw.OneOf("privileged", "baseline", "restricted")},
						},
						"enforce_version": schema.StringAttribute{
							Description: "Kubernetes version of the standard for `enforce`, such as `v1.34`. " +
								"Defaults to `latest`.",
							Optional:   true,
							Computed:   true,
							Default:    stringdefault.StaticString("latest"),
							Validators: []validator.String{fw.Check(check.StandardVersion)},
						},
						"warn": schema.StringAttribute{
							Description: "Pod security standard below which a pod earns its author a warning. One " +
								"of `privileged`, `baseline`, `restricted`. Defaults to `privileged`.",
							Optional:   true,
							Computed:   true,
							Default:    stringdefault.StaticString("privileged"),
							Validators: []validator.String{fw.OneOf("privileged", "baseline", "restricted")},
						},
						"warn_version": schema.StringAttribute{
							Description: "Kubernetes version of the standard for `warn`, such as `v1.34`. " +
								"Defaults to `latest`.",
							Optional:   true,
							Computed:   true,
							Default:    stringdefault.StaticString("latest"),
							Validators: []validator.String{fw.Check(check.StandardVersion)},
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
							Validators:    []validator.List{fw.Check(check.DNSLabel), listvalidator.NoNullValues()},
							PlanModifiers: []planmodifier.List{fw.PlainOptional()},
						},
						"runtime_classes": schema.ListAttribute{
							Description:   "Runtime classes whose pods are exempt. Unset by default.",
							ElementType:   types.StringType,
							Optional:      true,
							Computed:      true,
							Validators:    []validator.List{fw.Check(check.DNSSubdomain), listvalidator.NoNullValues()},
							PlanModifiers: []planmodifier.List{fw.PlainOptional()},
						},
						"usernames": schema.ListAttribute{
							Description:   "Users whose requests are exempt. Unset by default.",
							ElementType:   types.StringType,
							Optional:      true,
							Computed:      true,
							Validators:    []validator.List{listvalidator.NoNullValues()},
							PlanModifiers: []planmodifier.List{fw.PlainOptional()},
						},
					},
				},
			},
		},
	}
}

type podSecurityAdmissionConfigurationTemplateModel struct {
	fw.Metadata
	Timeouts    timeouts.Value                                             `tfsdk:"timeouts"`
	Defaults    []podSecurityAdmissionConfigurationTemplateDefaultsModel   `tfsdk:"defaults" wire:"configuration.defaults,One"`
	Description types.String                                               `tfsdk:"description"`
	Exemptions  []podSecurityAdmissionConfigurationTemplateExemptionsModel `tfsdk:"exemptions" wire:"configuration.exemptions,One,Shared"`
	Name        types.String                                               `tfsdk:"name"`
}

type podSecurityAdmissionConfigurationTemplateDefaultsModel struct {
	Audit          types.String `tfsdk:"audit"`
	AuditVersion   types.String `tfsdk:"audit_version" wire:"audit-version"`
	Enforce        types.String `tfsdk:"enforce"`
	EnforceVersion types.String `tfsdk:"enforce_version" wire:"enforce-version"`
	Warn           types.String `tfsdk:"warn"`
	WarnVersion    types.String `tfsdk:"warn_version" wire:"warn-version"`
}

type podSecurityAdmissionConfigurationTemplateExemptionsModel struct {
	Namespaces     types.List `tfsdk:"namespaces"`
	RuntimeClasses types.List `tfsdk:"runtime_classes"`
	Usernames      types.List `tfsdk:"usernames"`
}
