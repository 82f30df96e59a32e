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

type podSecurityAdmissionConfigurationTemplateLookup struct {
	fw.Lookup[podSecurityAdmissionConfigurationTemplateLookupModel]
}

// NewPodSecurityAdmissionConfigurationTemplateLookup returns the data source rancher2_pod_security_admission_configuration_template.
func NewPodSecurityAdmissionConfigurationTemplateLookup() datasource.DataSource {
	return &podSecurityAdmissionConfigurationTemplateLookup{fw.Lookup[podSecurityAdmissionConfigurationTemplateLookupModel]{
		Type:      "rancher2_pod_security_admission_configuration_template",
		Behaviour: behaviour.PodSecurityAdmissionConfigurationTemplate(),
	}}
}

func (*podSecurityAdmissionConfigurationTemplateLookup) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Reads a Pod Security Admission template, such as the built-in " +
			"`rancher-restricted`.",
		Attributes: fw.WithLookupID(map[string]schema.Attribute{
			"annotations": schema.MapAttribute{
				Description: "Annotations of the template. Setting them has no effect. When omitted, " +
					"they are read all the same.",
				ElementType: types.StringType,
				Optional:    true,
				Computed:    true,
			},
			"defaults": schema.ListAttribute{
				Description: "Standards for the namespaces that have no pod security labels.",
				ElementType: fw.ObjectOf[podSecurityAdmissionConfigurationTemplateLookupDefaultsModel](),
				Computed:    true,
			},
			"description": schema.StringAttribute{
				Description: "What the template is for.",
				Computed:    true,
			},
			"exemptions": schema.ListAttribute{
				Description: "What is never checked.",
				ElementType: fw.ObjectOf[podSecurityAdmissionConfigurationTemplateLookupExemptionsModel](),
				Computed:    true,
			},
			"labels": schema.MapAttribute{
				Description: "Labels of the template. Setting them has no effect. When omitted, they " +
					"are read all the same.",
				ElementType: types.StringType,
				Optional:    true,
				Computed:    true,
			},
			"name": schema.StringAttribute{
				Description: "Name of the template, which is also its id.",
				Required:    true,
				Validators:  []validator.String{fw.Check(check.DNSSubdomain)},
			},
		}),
	}
}

type podSecurityAdmissionConfigurationTemplateLookupModel struct {
	ID          types.String                                                     `tfsdk:"id"`
	Annotations types.Map                                                        `tfsdk:"annotations"`
	Defaults    []podSecurityAdmissionConfigurationTemplateLookupDefaultsModel   `tfsdk:"defaults" wire:"configuration.defaults,One"`
	Description types.String                                                     `tfsdk:"description"`
	Exemptions  []podSecurityAdmissionConfigurationTemplateLookupExemptionsModel `tfsdk:"exemptions" wire:"configuration.exemptions,One"`
	Labels      types.Map                                                        `tfsdk:"labels"`
	Name        types.String                                                     `tfsdk:"name"`
}

type podSecurityAdmissionConfigurationTemplateLookupDefaultsModel struct {
	Audit          types.String `tfsdk:"audit"`
	AuditVersion   types.String `tfsdk:"audit_version" wire:"audit-version"`
	Enforce        types.String `tfsdk:"enforce"`
	EnforceVersion types.String `tfsdk:"enforce_version" wire:"enforce-version"`
	Warn           types.String `tfsdk:"warn"`
	WarnVersion    types.String `tfsdk:"warn_version" wire:"warn-version"`
}

type podSecurityAdmissionConfigurationTemplateLookupExemptionsModel struct {
	Namespaces     types.List `tfsdk:"namespaces"`
	RuntimeClasses types.List `tfsdk:"runtime_classes"`
	Usernames      types.List `tfsdk:"usernames"`
}
