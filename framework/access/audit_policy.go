package access

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/wire"
)

type auditPolicyResource struct{ fw.Stored[auditPolicyModel] }

// NewAuditPolicy returns rancher2_audit_policy.
func NewAuditPolicy() resource.Resource {
	return &auditPolicyResource{fw.Stored[auditPolicyModel]{
		Type: "rancher2_audit_policy", Timeouts: lifecycle.Minutes(10),
		Behaviour: lifecycle.Behaviour{Import: importOf("<name>", check.DNSSubdomain), Validate: validateVerbosity},
	}}
}

func importOf(form string, rule check.Rule) *lifecycle.Import {
	return &lifecycle.Import{
		Form:  form,
		Parse: func(id string) (string, mapping.Values, bool) { return id, nil, id != "" && rule(id) == nil },
	}
}

func texts(description string, rules ...check.Rule) schema.ListAttribute {
	return schema.ListAttribute{
		Description: description + " Unset by default.", Optional: true, ElementType: types.StringType,
		Validators: []validator.List{
			listvalidator.NoNullValues(), listvalidator.ValueStringsAre(fw.NotBlank()), fw.Check(rules...),
		},
	}
}

func (*auditPolicyResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Says which requests Rancher's audit log holds, in how much detail, and what is blanked in " +
			"them. It needs Rancher 2.12 or later, with `auditLog.enabled` in its chart. " +
			"A request is logged if any policy allows it, with all the detail that those policies ask for.",
		Attributes: fw.WithMetadata(map[string]schema.Attribute{
			"name": fw.Fixed("Name of the policy.", check.DNSSubdomain),
			"enabled": schema.BoolAttribute{
				Description: "Whether Rancher applies the policy. Defaults to `true`.",
				Optional:    true,
				Computed:    true,
				Default:     booldefault.StaticBool(true),
			},
			"level": schema.Int64Attribute{
				Description: "Detail beyond the metadata: 1 adds the headers, 2 the request's body too, and 3 the " +
					"response's as well. With 0, the four `log_` arguments decide. Defaults to `0`.",
				Optional: true, Computed: true, Default: int64default.StaticInt64(0),
				Validators: []validator.Int64{int64validator.Between(0, 3)},
			},
			"log_request_headers":  fw.Flag("Whether to log a request's headers."),
			"log_request_body":     fw.Flag("Whether to log a request's body."),
			"log_response_headers": fw.Flag("Whether to log a response's headers."),
			"log_response_body":    fw.Flag("Whether to log a response's body."),
		}),
		Blocks: map[string]schema.Block{
			"filter": fw.Blocks("Requests that the policy allows or denies. With no filter it allows all, and "+
				"otherwise only those that an `allow` filter matches.", map[string]schema.Attribute{
				"action": schema.StringAttribute{
					Description: "One of `allow`, `deny`.",
					Required:    true,
					Validators:  []validator.String{fw.NotBlank(), fw.OneOf("allow", "deny")},
				},
				"request_uri": fw.Required("Regular expression that is searched for in a request's path and query.",
					check.Regexp),
			}, nil),
			"redaction": fw.Blocks("What to blank in the requests that the policy allows, beside what Rancher "+
				"always does.", map[string]schema.Attribute{
				"headers": texts("Regular expressions for the names of headers.", check.Regexp),
				"paths":   texts("JSONPaths into the bodies, such as `$..password`.", check.JSONPath),
			}, nil),
			"timeouts": fw.Timeouts(ctx),
		},
	}
}

func validateVerbosity(config mapping.Values) mapping.Problems {
	for _, name := range []string{
		"log_request_headers", "log_request_body", "log_response_headers", "log_response_body",
	} {
		if config.Int("level") > 0 && config.Bool(name) {
			return mapping.Problems{
				{
					Path:    name,
					Summary: "Invalid " + name,
					Detail:  "Rancher ignores " + name + " while level is above 0: remove one of the two.",
				},
			}
		}
	}
	return nil
}

type auditPolicyModel struct {
	fw.KubernetesMetadata
	Timeouts        timeouts.Value   `tfsdk:"timeouts"`
	Name            types.String     `tfsdk:"name" wire:"metadata.name"`
	Enabled         types.Bool       `tfsdk:"enabled" wire:"spec.enabled"`
	Level           types.Int64      `tfsdk:"level" wire:"spec.verbosity.level"`
	RequestHeaders  types.Bool       `tfsdk:"log_request_headers" wire:"spec.verbosity.request.headers,OmitEmpty"`
	RequestBody     types.Bool       `tfsdk:"log_request_body" wire:"spec.verbosity.request.body,OmitEmpty"`
	ResponseHeaders types.Bool       `tfsdk:"log_response_headers" wire:"spec.verbosity.response.headers,OmitEmpty"`
	ResponseBody    types.Bool       `tfsdk:"log_response_body" wire:"spec.verbosity.response.body,OmitEmpty"`
	Filters         []filterModel    `tfsdk:"filter" wire:"spec.filters"`
	Redactions      []redactionModel `tfsdk:"redaction" wire:"spec.additionalRedactions,EmptyCounts"`
}

type filterModel struct {
	Action     types.String `tfsdk:"action"`
	RequestURI types.String `tfsdk:"request_uri" wire:"requestURI"`
}

type redactionModel struct {
	Headers types.List `tfsdk:"headers"`
	Paths   types.List `tfsdk:"paths"`
}

func (auditPolicyModel) Store(clients *shared.Clients) shared.Store {
	return access.AuditPolicies(clients)
}

// Expand gives a policy that was made with no verbosity the level that Kubernetes requires of one.
func (auditPolicyModel) Expand(_ context.Context, policy wire.Object) diag.Diagnostics {
	if verbosity := policy.Object("spec.verbosity"); verbosity != nil && verbosity["level"] == nil {
		verbosity["level"] = 0
	}
	return nil
}
