package provisioning

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/provisioning"
)

// Rancher raises shorter times to these, in minutes, and says so only in its log.
const shortestTTL, shortestGracePeriod = 30, 10

type registrationTokenResource struct {
	fw.Stored[registrationTokenModel]
}

// NewRegistrationToken returns rancher2_cluster_registration_token.
func NewRegistrationToken() resource.Resource {
	parseID := func(id string) (string, mapping.Values, bool) {
		cluster, name, _ := strings.Cut(id, ":")
		return id, nil, check.ClusterID(cluster) == nil && check.DNSLabel(name) == nil
	}
	return &registrationTokenResource{fw.Stored[registrationTokenModel]{
		Type: "rancher2_cluster_registration_token", Timeouts: lifecycle.Minutes(2),
		Behaviour: lifecycle.Behaviour{
			Import:   &lifecycle.Import{Form: "<cluster_id>:<name>", Parse: parseID},
			Validate: validateGracePeriod,
			Plan:     refuseAgentsPlace,
		},
	}}
}

func (*registrationTokenResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	// A rotation between a plan and its apply changes every output.
	output := func(description string, sensitive bool) schema.Attribute {
		return schema.StringAttribute{
			Description: description, Computed: true, Sensitive: sensitive,
			PlanModifiers: []planmodifier.String{fw.Volatile()},
		}
	}
	resp.Schema = schema.Schema{
		Description: "A further token with which nodes or an agent join a cluster, with a lifetime of its own. " +
			"When the lifetime ends, Rancher replaces the token's value, and the next refresh reads the new value. " +
			"Destroying the resource revokes the token.",
		Attributes: fw.WithMetadata(map[string]schema.Attribute{
			"cluster_id": fw.Fixed("The cluster: the `id` of a `rancher2_cluster`, "+
				"or the `cluster_v1_id` of a `rancher2_cluster_v2`.", check.ClusterID),
			"name": fw.Fixed("Name of the token. `default-token` and `system` are Rancher's own. A new token's "+
				"name must sort after `default-token`, since Rancher gives its agent the token whose name sorts first.",
				check.DNSLabel, notRanchersToken),
			"ttl_minutes": schema.Int64Attribute{
				Description: "Minutes after which Rancher replaces the token's value, at least 30. " +
					"When omitted, the setting `crt-default-ttl-minutes` holds, which is 30 days by default. " +
					"Needs Rancher 2.15 or later. Changing it replaces the resource, " +
					"since Rancher never shortens the life of a value that it has issued.",
				Optional:      true,
				Validators:    []validator.Int64{int64validator.AtLeast(shortestTTL)},
				PlanModifiers: []planmodifier.Int64{fw.ForceNew()},
			},
			"grace_period_minutes": schema.Int64Attribute{
				Description: "Minutes for which a replaced value stays valid: " +
					"at least 10, and less than `ttl_minutes`. When omitted, the setting " +
					"`crt-default-grace-period-minutes` holds, which is 3 hours by default, or 80% of a lifetime " +
					"that is no longer than that. Needs Rancher 2.15 or later.",
				Optional:   true,
				Validators: []validator.Int64{int64validator.AtLeast(shortestGracePeriod)},
			},
			"expires_at":       output("When Rancher next replaces the token's value. Empty if it never does.", false),
			"token":            output("The token's current value.", true),
			"manifest_url":     output("URL of the manifest that installs the cluster agent.", true),
			"command":          output("Command that imports an existing cluster.", true),
			"insecure_command": output("`command`, without checking Rancher's certificate.", true),
		}),
		Blocks: map[string]schema.Block{"timeouts": fw.Timeouts(ctx)},
	}
}

// The model has no node commands. They spell out the cluster's agent variables, which may be write-only.
type registrationTokenModel struct {
	fw.Metadata
	Timeouts        timeouts.Value `tfsdk:"timeouts"`
	ClusterID       types.String   `tfsdk:"cluster_id"`
	Name            types.String   `tfsdk:"name"`
	TTL             types.Int64    `tfsdk:"ttl_minutes" wire:"ttl,OmitEmpty,Needs=2.15"`
	GracePeriod     types.Int64    `tfsdk:"grace_period_minutes" wire:"gracePeriod,ClearsToNull,Needs=2.15"`
	ExpiresAt       types.String   `tfsdk:"expires_at"`
	Token           types.String   `tfsdk:"token"`
	ManifestURL     types.String   `tfsdk:"manifest_url"`
	Command         types.String   `tfsdk:"command"`
	InsecureCommand types.String   `tfsdk:"insecure_command"`
}

func (registrationTokenModel) Store(clients *shared.Clients) shared.Store {
	return provisioning.RegistrationTokens(clients)
}

func notRanchersToken(name string) error {
	if provisioning.IsRanchersToken(name) {
		return fmt.Errorf("must not be %q: Rancher makes that token for the cluster's agent. Choose another name", name)
	}
	return nil
}

// refuseAgentsPlace is no validator, so that a token that exists under such a name can still be imported.
func refuseAgentsPlace(_ context.Context, plan *lifecycle.Plan) error {
	name := plan.Config.String("name")
	if plan.ID != "" || name == "" || !provisioning.DisplacesAgentsToken(name) {
		return nil
	}
	return fmt.Errorf("name %q sorts before \"default-token\". In a cluster that it builds, Rancher gives the "+
		"cluster's agent the token whose name sorts first, so this token's expiry or deletion would disturb the "+
		"agent. Choose a later name, such as %q", name, "join-"+name)
}

func validateGracePeriod(config mapping.Values) mapping.Problems {
	ttl, grace := config.Int("ttl_minutes"), config.Int("grace_period_minutes")
	if ttl == 0 || grace < ttl {
		return nil
	}
	return mapping.Problems{{
		Path: "grace_period_minutes", Summary: "Invalid grace_period_minutes",
		Detail: fmt.Sprintf("grace_period_minutes must be less than ttl_minutes, which is %d.", ttl),
	}}
}
