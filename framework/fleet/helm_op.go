package fleet

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/shared/wire"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/fleet"
)

type helmOpResource struct{ fw.Stored[helmOpModel] }

// NewHelmOp returns rancher2_fleet_helm_op.
func NewHelmOp() resource.Resource {
	behaviour := sourceBehaviour(fleet.HelmOps, validateHelmOp)
	behaviour.Encode = func(_ context.Context, _ *lifecycle.Call, helmOp wire.Object) error {
		encodeCounts(helmOp)
		return refuseMaskedValues(helmOp)
	}
	return &helmOpResource{fw.Stored[helmOpModel]{
		Type: "rancher2_fleet_helm_op", Timeouts: lifecycle.Minutes(10), Behaviour: behaviour,
	}}
}

func (*helmOpResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	values := fw.Optional("The chart's values, in YAML or JSON. Give secrets through `values_from` or `values_wo`. "+
		"A refresh shows a value that was set elsewhere only as `(set outside Terraform)`. "+
		"When omitted, the chart's defaults hold.", check.YAML)
	values.CustomType = fw.TypeOf[fw.YAMLObject]()
	targetValues := fw.Optional("Values for the target's clusters, in YAML or JSON, which are merged over `values`. "+
		"A cluster gets those of the first target that chooses it. They cannot go with a range as `version`. "+
		"Unset by default.", check.YAML)
	targetValues.CustomType = fw.TypeOf[fw.YAMLObject]()
	key := func(holder string) schema.Block {
		return fw.Block("A key of a "+holder+".", map[string]schema.Attribute{
			"name": fw.Required("Name of the "+holder+".", check.DNSSubdomain),
			"namespace": fw.Optional("Namespace of the "+holder+". When omitted, it is the release's namespace.",
				check.DNSLabel),
			"key": fw.Optional("The key that holds the values. When omitted, that is `values.yaml`.",
				check.OneLine),
		}, nil)
	}
	resp.Schema = sourceSchema(ctx, "HelmOp",
		"A Helm chart that Fleet deploys to clusters, with no Git repository. An apply waits until Fleet has found "+
			"the chart's version and made its bundle. Needs Rancher 2.12 or later.",
		fw.WithWriteOnly(map[string]schema.Attribute{
			"repo": fw.Optional("Address of the chart repository, or the `oci://` address of the chart "+
				"itself. When omitted, `chart` must be the address of an archive.", check.RepositoryURL),
			"chart": fw.Optional("Name of the chart in `repo`, or the address of a `.tgz` archive. "+
				"When omitted, `repo` must be an `oci://` address.", check.OneLine),
			"version": fw.Optional("Version of the chart, or a range such as `1.x`. "+
				"When omitted, the newest is deployed.", check.OneLine),
			"release_name": fw.Optional("Name of the Helm release. When omitted, it is made from `name`.",
				check.DNSSubdomain, check.AtMost(53)),
			"default_namespace": fw.Optional("Namespace of the release, and of each object that names none. "+
				"When omitted, that is `default`.", check.DNSLabel),
			"values":         values,
			"atomic":         fw.Flag("Whether Helm rolls back an upgrade that fails."),
			"take_ownership": fw.Flag("Whether the release takes over objects that exist already."),
			"wait_for_jobs":  fw.Flag("Whether the release is ready only once its jobs have finished."),
			"polling_interval": pollingInterval("How often Fleet looks for a newer chart that fits `version`, such " +
				"as `10m`. When omitted, Fleet does not poll."),
			"helm_secret_name": secretName(" with the repository's `username` and `password`, and perhaps " +
				"`cacerts`. Unset by default."),
			"service_account": fw.Optional("Service account in each cluster that deploys. "+
				"When omitted, the workspace's default account is used, or else Fleet's own.", check.DNSSubdomain),
			"bundle_labels": schema.MapAttribute{
				Description: "Labels of the HelmOp's bundle, by which a `dependency` can select it. Unset by default.",
				Optional:    true, ElementType: types.StringType,
				Validators: []validator.Map{fw.Check(check.LabelValue)},
			},
			"resolved_version": schema.StringAttribute{
				Description: "Version of the chart that Fleet deploys.", Computed: true,
				PlanModifiers: []planmodifier.String{fw.Volatile()},
			},
		}, mapping.WriteOnly{
			For: "values",
			Description: "Write-only form of `values`. Whoever may read the HelmOp can still read them. " +
				"It needs `values_wo_version`.",
		}), map[string]schema.Block{
			"target":           targets(map[string]schema.Attribute{"values": targetValues}),
			"rollout_strategy": rolloutStrategy(),
			"dependency":       dependency(),
			"values_from": fw.Blocks("More values, which Fleet's agent reads in each cluster.", nil,
				map[string]schema.Block{
					"secret_key_ref": key("secret"), "config_map_key_ref": key("config map"),
				}),
		})
}

type helmOpModel struct {
	source
	Repo             types.String  `tfsdk:"repo" wire:"spec.helm.repo"`
	Chart            types.String  `tfsdk:"chart" wire:"spec.helm.chart"`
	Version          types.String  `tfsdk:"version" wire:"spec.helm.version"`
	ReleaseName      types.String  `tfsdk:"release_name" wire:"spec.helm.releaseName"`
	Values           fw.YAMLObject `tfsdk:"values" wire:"spec.helm.values"`
	ValuesWO         types.String  `tfsdk:"values_wo"`
	ValuesWOVersion  types.Int64   `tfsdk:"values_wo_version"`
	Atomic           types.Bool    `tfsdk:"atomic" wire:"spec.helm.atomic,OmitEmpty"`
	TakeOwnership    types.Bool    `tfsdk:"take_ownership" wire:"spec.helm.takeOwnership,OmitEmpty"`
	WaitForJobs      types.Bool    `tfsdk:"wait_for_jobs" wire:"spec.helm.waitForJobs,OmitEmpty"`
	DefaultNamespace types.String  `tfsdk:"default_namespace" wire:"spec.defaultNamespace"`
	TargetNamespace  types.String  `tfsdk:"target_namespace" wire:"spec.namespace"`
	ResolvedVersion  types.String  `tfsdk:"resolved_version" wire:"status.version"`
	ValuesFrom       []struct {
		SecretKeyRef    []keyModel `tfsdk:"secret_key_ref" wire:",One"`
		ConfigMapKeyRef []keyModel `tfsdk:"config_map_key_ref" wire:",One"`
	} `tfsdk:"values_from" wire:"spec.helm.valuesFrom"`
	Target []struct {
		targetModel
		Values fw.YAMLObject `tfsdk:"values" wire:"helm.values"`
	} `tfsdk:"target" wire:"spec.targets,EmptyCounts"`
	BundleLabels    types.Map              `tfsdk:"bundle_labels" wire:"spec.labels"`
	RolloutStrategy []rolloutStrategyModel `tfsdk:"rollout_strategy" wire:"spec.rolloutStrategy,One"`
	Dependency      []dependencyModel      `tfsdk:"dependency" wire:"spec.dependsOn"`
}

type keyModel struct {
	Name      types.String `tfsdk:"name"`
	Namespace types.String `tfsdk:"namespace"`
	Key       types.String `tfsdk:"key"`
}

// validateHelmOp refuses what Kubernetes would store and Fleet would not accept.
func validateHelmOp(config mapping.Values) mapping.Problems {
	problems := append(validateOrder(config), validateLabelKeys(config, "bundle_labels")...)
	problems = append(problems, validateTargetValues(config)...)
	for i, from := range config.Objects("values_from") {
		if !isSet(from, "secret_key_ref") && !isSet(from, "config_map_key_ref") {
			problems = append(problems, mapping.Problem{
				Path:    fmt.Sprint("values_from.", i),
				Summary: "Invalid values_from",
				Detail:  "Give values_from a secret_key_ref or a config_map_key_ref block.",
			})
		}
	}
	repo, chart := strings.ToLower(config.String("repo")), strings.ToLower(config.String("chart"))
	archive, oci := strings.HasSuffix(chart, ".tgz"), strings.HasPrefix(repo, "oci://")
	switch {
	case !mapping.Known(config["repo"]) || !mapping.Known(config["chart"]):
	case archive && repo+config.String("version") != "":
		return append(problems, invalid("chart",
			"chart is the address of an archive, which has one version and no repository: remove repo and version.")...)
	case oci && chart != "":
		return append(problems, invalid("chart",
			"An oci:// address names the chart itself: put the chart's name at the end of repo, and remove chart.")...)
	case !archive && !oci && (repo == "" || chart == ""):
		return append(problems, invalid("chart",
			"Give repo and chart, or an oci:// address as repo, or the address of a .tgz archive as chart.")...)
	}
	return problems
}
