package fleet

import (
	"context"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"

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
	"terraform-provider-rancher2/shared/fleet"
)

type gitRepoResource struct{ fw.Stored[gitRepoModel] }

// NewGitRepo returns rancher2_fleet_git_repo.
func NewGitRepo() resource.Resource {
	behaviour := sourceBehaviour(fleet.GitRepos, validateGitRepo)
	planSource := behaviour.Plan
	behaviour.Plan = func(ctx context.Context, plan *lifecycle.Plan) error {
		return errors.Join(checkHelmCredentials(ctx, plan), planSource(ctx, plan))
	}
	return &gitRepoResource{
		fw.Stored[gitRepoModel]{Type: "rancher2_fleet_git_repo", Timeouts: lifecycle.Minutes(10), Behaviour: behaviour},
	}
}

func (*gitRepoResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	// Fleet writes the defaults of a workspace's GitRepoRestriction or Policy into these.
	defaulted := func(a schema.StringAttribute) schema.Attribute {
		a.Computed, a.PlanModifiers = true, []planmodifier.String{fw.Clearable()}
		return a
	}
	authority := fw.Optional("Certificate authority of the Git server, as PEM, base64 of PEM or base64 of DER. "+
		"When omitted, the system's and Rancher's own are trusted.", check.Certificates)
	authority.CustomType = fw.TypeOf[fw.PEMBytes]()
	resp.Schema = sourceSchema(ctx, "repository",
		"A Git repository that Fleet deploys to clusters. An apply waits until Fleet has fetched the repository and "+
			"made its bundles.",
		map[string]schema.Attribute{
			"repo": fw.Required("Address of the repository, such as `https://example.com/team/repo.git` or "+
				"`git@example.com:team/repo.git`.", check.GitURL),
			"branch": fw.Optional("Branch to follow. When it and `revision` are omitted, Fleet follows `master`.",
				check.GitRef),
			"revision": fw.Optional("Commit or tag to stay at, in place of `branch`. Unset by default.", check.GitRef),
			"paths": schema.ListAttribute{
				Description: "Folders to deploy, which may have wildcards. A folder that replaces another is first " +
					"checked with a dry run. When omitted, the whole repository is deployed.",
				Optional: true, ElementType: types.StringType, Validators: []validator.List{fw.Check(check.OneLine)},
			},
			"polling_interval": pollingInterval("How often Fleet looks for a new commit, such as `5m`. " +
				"When omitted, it looks every 15 seconds."),
			"disable_polling": fw.Flag("Whether only a webhook brings new commits."),
			"client_secret_name": defaulted(secretName(", of the type `kubernetes.io/basic-auth` or " +
				"`kubernetes.io/ssh-auth`, with which to clone. When omitted, the workspace's default is used, if " +
				"it has one.")),
			"service_account": defaulted(fw.Optional("Service account in each cluster that deploys. "+
				"When omitted, the workspace's default account is used, or else Fleet's own.",
				check.DNSSubdomain)),
			"helm_secret_name": secretName(" with the credentials for private charts. " +
				"They are sent only where `helm_repo_url_regex` says. Unset by default."),
			"helm_secret_name_for_paths": secretName(" with the credentials for private charts, for each path. " +
				"Unset by default."),
			"helm_repo_url_regex": fw.Optional("Regular expression for the chart repositories that get the "+
				"credentials of `helm_secret_name`, such as `^https://charts\\.example\\.com/`. Unset by default.",
				check.Regexp),
			"oci_registry_secret_name": secretName(" that names an OCI registry in which to store the bundles. " +
				"Unset by default."),
			"webhook_secret_name": secretName(" against which webhook calls are checked. Unset by default."),
			"ca_bundle":           authority,
			"commit": schema.StringAttribute{
				Description: "Commit that Fleet last fetched.", Computed: true,
				PlanModifiers: []planmodifier.String{fw.Volatile()},
			},
		}, map[string]schema.Block{
			"target": targets(nil),
			"bundle": fw.Blocks("A folder to deploy as one bundle, without a search for `fleet.yaml` files.",
				map[string]schema.Attribute{
					"base": fw.Required("The folder.", check.OneLine),
					"options": fw.Optional("File under `base` that has the bundle's options. "+
						"When omitted, it is `fleet.yaml`.", check.OneLine),
				}, nil),
		})
}

type gitRepoModel struct {
	source
	Target                 []targetModel `tfsdk:"target" wire:"spec.targets,EmptyCounts"`
	Repo                   types.String  `tfsdk:"repo" wire:"spec.repo"`
	Branch                 types.String  `tfsdk:"branch" wire:"spec.branch"`
	Revision               types.String  `tfsdk:"revision" wire:"spec.revision"`
	Paths                  types.List    `tfsdk:"paths" wire:"spec.paths"`
	TargetNamespace        types.String  `tfsdk:"target_namespace" wire:"spec.targetNamespace"`
	DisablePolling         types.Bool    `tfsdk:"disable_polling" wire:"spec.disablePolling,OmitEmpty"`
	ClientSecretName       types.String  `tfsdk:"client_secret_name" wire:"spec.clientSecretName"`
	HelmSecretNameForPaths types.String  `tfsdk:"helm_secret_name_for_paths" wire:"spec.helmSecretNameForPaths"`
	HelmRepoURLRegex       types.String  `tfsdk:"helm_repo_url_regex" wire:"spec.helmRepoURLRegex"`
	OCIRegistrySecretName  types.String  `tfsdk:"oci_registry_secret_name" wire:"spec.ociRegistrySecret"`
	WebhookSecretName      types.String  `tfsdk:"webhook_secret_name" wire:"spec.webhookSecret"`
	CABundle               fw.PEMBytes   `tfsdk:"ca_bundle" wire:"spec.caBundle"`
	Commit                 types.String  `tfsdk:"commit" wire:"status.commit"`
	Bundle                 []struct {
		Base    types.String `tfsdk:"base"`
		Options types.String `tfsdk:"options"`
	} `tfsdk:"bundle" wire:"spec.bundles"`
}

func validateGitRepo(config mapping.Values) mapping.Problems {
	if config.String("branch") != "" && config.String("revision") != "" {
		return invalid("revision",
			"Set branch or revision, and not both: Fleet would report the revision, and deploy the branch.")
	}
	return nil
}

// checkHelmCredentials refuses credentials that this Rancher's Fleet would send to any host that a fleet.yaml names.
func checkHelmCredentials(ctx context.Context, plan *lifecycle.Plan) error {
	pattern := plan.Config.String("helm_repo_url_regex")
	// Fleet prefers the credentials for each path, and does not apply helm_repo_url_regex to them.
	forPaths := isSet(plan.Config, "helm_secret_name_for_paths")
	unrestricted := isSet(plan.Config, "helm_secret_name") && mapping.Known(plan.Config["helm_repo_url_regex"]) &&
		!isAnchored(pattern)
	if !forPaths && !unrestricted {
		return nil
	}
	version, err := fleet.LeaksHelmCredentials(ctx, plan.Clients)
	switch {
	case errors.Is(err, shared.ErrUnknown):
		// Terraform plans again at apply, when the provider is configured.
		return nil
	case err != nil:
		return fmt.Errorf("reading Rancher's version, to check where Fleet would send the Helm credentials: %w", err)
	case version != "" && forPaths:
		return fmt.Errorf("the Fleet of Rancher %s sends the credentials of helm_secret_name_for_paths to any host "+
			"that a fleet.yaml names, and nothing can restrict that. Use helm_secret_name with a helm_repo_url_regex "+
			"instead, or upgrade Rancher to 2.12.10, 2.13.6, 2.14.2 or later", version)
	case version != "":
		return fmt.Errorf("the Fleet of Rancher %s can send the credentials of helm_secret_name to any host that a "+
			"fleet.yaml names. Set helm_repo_url_regex to an expression that starts with ^, such as "+
			`"^https://charts\\.example\\.com/", or upgrade Rancher to 2.12.10, 2.13.6, 2.14.2 or later`, version)
	case unrestricted && pattern == "" && (plan.ID == "" || plan.Changes("helm_secret_name", "helm_repo_url_regex")):
		shared.Warn(ctx, "Fleet sends the Helm credentials nowhere",
			"Fleet sends the user name and password of helm_secret_name only to the repositories that "+
				"helm_repo_url_regex matches. Set helm_repo_url_regex.")
	}
	return nil
}

// isAnchored reports whether a regular expression can match only at the start of a text.
func isAnchored(pattern string) bool {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil && startsAtBeginning(parsed)
}

func startsAtBeginning(expression *syntax.Regexp) bool {
	switch expression.Op {
	case syntax.OpConcat, syntax.OpCapture:
		return startsAtBeginning(expression.Sub[0])
	case syntax.OpAlternate:
		return !slices.ContainsFunc(expression.Sub, func(branch *syntax.Regexp) bool {
			return !startsAtBeginning(branch)
		})
	default:
		return expression.Op == syntax.OpBeginText
	}
}
