package fleet

import (
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/fleet"
)

// Actions returns the area's actions.
func Actions() []fw.Action {
	id := func(description string, more ...validator.String) schema.Attribute {
		return schema.StringAttribute{
			Description: description,
			Optional:    true,
			Validators: append(more, fw.NotBlank(), fw.Check(func(id string) error {
				if !isPlace(id) {
					return fmt.Errorf("must be \"<workspace>/<name>\", as in \"fleet-default/apps\", not %q", id)
				}
				return nil
			})),
		}
	}
	return []fw.Action{{
		Type: "rancher2_force_fleet_sync", Verb: "force a sync", Timeout: 10 * time.Minute,
		Description: "Has Fleet fetch a Git repository or a HelmOp's chart and deploy it again, even if nothing has " +
			"changed. The action looks for the newest commit or version first, and waits as an update of the " +
			"resource does. It fails for a source that is paused.",
		Attributes: map[string]schema.Attribute{
			"git_repo_id": id("The `id` of a `rancher2_fleet_git_repo`. This or `helm_op_id` is required.",
				stringvalidator.ExactlyOneOf(path.MatchRoot("helm_op_id"))),
			"helm_op_id": id("The `id` of a `rancher2_fleet_helm_op`. This or `git_repo_id` is required."),
			"wait_for_ready": schema.BoolAttribute{
				Description: "Whether to wait until every bundle is ready in every cluster that is targeted. " +
					"Defaults to `false`.", Optional: true,
			},
		},
		Run: func(ctx context.Context, c *shared.Clients, config mapping.Values) error {
			store, id := fleet.GitRepos(c), config.String("git_repo_id")
			if id == "" {
				store, id = fleet.HelmOps(c), config.String("helm_op_id")
			}
			store.WaitForReady = config.Bool("wait_for_ready")
			return store.ForceSync(ctx, id)
		},
	}}
}
