package manifests

import (
	"context"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/manifests/sets"
)

const (
	contentName    = "content"
	contentVersion = contentName + "_wo_version"

	// The values of last_apply.
	applyComplete = "complete"
	createFailed  = "create_failed"
	updateFailed  = "update_failed"
)

type setResource struct{ fw.Stored[setModel] }

// NewSet returns the constructor of rancher2_manifest_set. Its instances share the files that they have parsed.
func NewSet() func() resource.Resource {
	files := &parsedFiles{}
	return func() resource.Resource {
		return &setResource{fw.Stored[setModel]{
			Type:     "rancher2_manifest_set",
			Timeouts: lifecycle.Minutes(10),
			Behaviour: lifecycle.Behaviour{
				Import:   &lifecycle.Import{Form: "<cluster_id>/<name>", Parse: parseSetID},
				Validate: files.validateSet,
				Plan:     files.planSet,
				Create:   files.applySet,
				Update:   files.applySet,
				Read:     readSet,
				Delete:   deleteSet,
			},
		}}
	}
}

var setID = regexp.MustCompile(`^([a-z0-9-]+)/(set-[a-z0-9]+)$`)

func parseSetID(importID string) (string, mapping.Values, bool) {
	match := setID.FindStringSubmatch(importID)
	if match == nil {
		return "", nil, false
	}
	return importID, mapping.Values{"cluster_id": match[1], "name": match[2]}, true
}

func (*setResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	isIgnoreRule := func(text string) error {
		_, err := sets.ParseIgnoreRule(text)
		return err
	}
	attributes := fw.WithID(map[string]schema.Attribute{
		"cluster_id": fw.Fixed(
			"Cluster that holds the objects. For a `rancher2_cluster_v2`, give its `cluster_v1_id`.", check.ClusterID),
		contentName: schema.StringAttribute{
			Description: "Any number of objects in YAML or JSON documents, `List` kinds included, as `file()`, " +
				"`helm template` or `kustomize build` give them, up to 16 MiB. It may not be blank. " +
				"Plans show it through `objects`, where only the values of Secrets are hidden. " +
				"When omitted, `content_wo` is required.",
			Optional: true, Sensitive: true, CustomType: fw.TypeOf[fw.Document](),
		},
		"namespace": fw.Optional("Namespace for the objects that name none. The set does not create it. "+
			"When omitted, it is `default`.", check.DNSLabel),
		"ignore_fields": ignoreFields(" A path holds for every object, unless it starts with a kind and optionally "+
			"a name, as in `Deployment/web:spec.replicas`.", isIgnoreRule),
		"wait_for_ready": schema.BoolAttribute{
			Description: "Whether an apply waits until every object is ready, and applies webhooks only once " +
				"the pods behind them are. Defaults to `true`.",
			Optional: true, Computed: true, Default: booldefault.StaticBool(true),
		},
		"adopt_existing": fw.Flag("Takes over an object of the content that exists already, which is otherwise " +
			"an error. From then on the set updates and deletes it like any other."),
		"force_destroy": fw.Flag("Deletes a Namespace or a CustomResourceDefinition although it holds objects " +
			"that are not the set's. A destroy goes by the value that was last applied."),
		"skip_dry_run": skipDryRun(),
		"name": schema.StringAttribute{
			Description: "Generated name of the set, which its objects have in the label `" + manifests.SetLabel + "`.",
			Computed:    true,
		},
		"objects": schema.MapAttribute{
			Description: "Each object's manifest in JSON, under the key `<kind>[.<group>]/[<namespace>/]<name>`, " +
				"without the values of Secrets. With `content_wo` it has only each object's kind and name.",
			ElementType: types.StringType, Computed: true,
		},
		"last_apply": schema.StringAttribute{
			Description: "`complete`, or else `create_failed` or `update_failed` until an apply has finished the work.",
			Computed:    true,
		},
	})
	resp.Schema = schema.Schema{
		Description: "All the Kubernetes objects of a file, such as an add-on's, in any cluster that " +
			"Rancher manages. It applies them in order, waits until they are ready, " +
			"and deletes those that leave the file.",
		Attributes: fw.WithWriteOnly(attributes, mapping.WriteOnly{
			For: contentName,
			Description: "Write-only form of `content`. Of it, plans and the state hold only each object's kind " +
				"and name, so only an object that joins or leaves it shows as a change. It needs `content_wo_version`.",
		}),
		Blocks: map[string]schema.Block{"timeouts": fw.Timeouts(ctx)},
	}
}

type setModel struct {
	ID               types.String   `tfsdk:"id"`
	Timeouts         timeouts.Value `tfsdk:"timeouts"`
	ClusterID        types.String   `tfsdk:"cluster_id" wire:",Local"`
	Content          fw.Document    `tfsdk:"content" wire:",Local"`
	ContentWO        types.String   `tfsdk:"content_wo"`
	ContentWOVersion types.Int64    `tfsdk:"content_wo_version"`
	Namespace        types.String   `tfsdk:"namespace" wire:",Local"`
	IgnoreFields     types.List     `tfsdk:"ignore_fields" wire:",Local"`
	WaitForReady     types.Bool     `tfsdk:"wait_for_ready" wire:",Local"`
	AdoptExisting    types.Bool     `tfsdk:"adopt_existing" wire:",Local"`
	ForceDestroy     types.Bool     `tfsdk:"force_destroy" wire:",Local"`
	SkipDryRun       types.Bool     `tfsdk:"skip_dry_run" wire:",Local"`
	Name             types.String   `tfsdk:"name" wire:",Local"`
	Objects          types.Map      `tfsdk:"objects" wire:",Local"`
	LastApply        types.String   `tfsdk:"last_apply" wire:",Local"`
}
