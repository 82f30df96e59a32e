package manifests

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/manifests"
)

// Terraform hides an attribute whole or not at all, so an object comes in parts.
const (
	shownPart        = "manifest"
	hiddenPart       = "sensitive_fields"
	writeOnlyPart    = hiddenPart + "_wo"
	writeOnlyVersion = writeOnlyPart + "_version"

	clusterDescription = "Cluster that holds the object. For a `rancher2_cluster_v2`, give its `cluster_v1_id`."
)

// objectModel is what a manifest and a patch have in common.
type objectModel struct {
	ID                       types.String   `tfsdk:"id"`
	Timeouts                 timeouts.Value `tfsdk:"timeouts"`
	ClusterID                types.String   `tfsdk:"cluster_id" wire:",Local"`
	Manifest                 fw.YAML        `tfsdk:"manifest" wire:",Local"`
	SensitiveFields          fw.YAML        `tfsdk:"sensitive_fields" wire:",Local"`
	SensitiveFieldsWO        types.String   `tfsdk:"sensitive_fields_wo"`
	SensitiveFieldsWOVersion types.Int64    `tfsdk:"sensitive_fields_wo_version"`
	SkipDryRun               types.Bool     `tfsdk:"skip_dry_run" wire:",Local"`
	Kind                     types.String   `tfsdk:"kind" wire:",Local"`
	Name                     types.String   `tfsdk:"name" wire:",Local"`
	Namespace                types.String   `tfsdk:"namespace" wire:",Local"`
}

// objectAttributes is the schema of objectModel. The documents have no validators: see invalid.
func objectAttributes(manifestDescription string) map[string]schema.Attribute {
	return fw.WithWriteOnly(fw.WithID(map[string]schema.Attribute{
		"cluster_id": fw.Fixed(clusterDescription, check.ClusterID),
		shownPart: schema.StringAttribute{
			Description: manifestDescription + " Another `kind`, API group, `metadata.name` or `metadata.namespace` " +
				"replaces the resource. Without a namespace, an object of a namespaced kind is in `default`. " +
				"Plans show this text, so a Secret's values belong in `sensitive_fields`.",
			Required: true, CustomType: fw.TypeOf[fw.YAML](),
		},
		hiddenPart: schema.StringAttribute{
			Description: "More fields of the object, in YAML or JSON, which no plan shows: a Secret's `data` or " +
				"`stringData`, or a password in another kind. Maps are merged with those of `manifest`, " +
				"and a list belongs in only one of the two. Unset by default.",
			Optional: true, Sensitive: true, CustomType: fw.TypeOf[fw.YAML](),
		},
		"skip_dry_run": skipDryRun(),
		"kind":         schema.StringAttribute{Description: "Kind of the object.", Computed: true},
		"name":         schema.StringAttribute{Description: "Name of the object.", Computed: true},
		"namespace": schema.StringAttribute{
			Description: "Namespace of the object, which is empty for a cluster-wide one.", Computed: true,
		},
	}), mapping.WriteOnly{
		For: hiddenPart,
		Description: "Write-only form of `sensitive_fields`. Every create and update sends it. " +
			"It needs `sensitive_fields_wo_version`.",
	})
}

func skipDryRun() schema.Attribute {
	return schema.BoolAttribute{
		Description: "Keeps the plan from trying a change on the cluster. Set it for a change that the cluster " +
			"accepts only after another change in the same apply. When omitted, the plan tries each change.",
		Optional: true,
	}
}

// refusedInDryRun adds advice to the refusal of a dry run, which may be nil.
func refusedInDryRun(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the cluster refused a dry run of this change.\n\n%w\n\n"+
		"If another change in this apply is going to lift the refusal, set skip_dry_run = true", err)
}

func ignoreFields(more string, rule check.Rule) schema.Attribute {
	return schema.ListAttribute{
		Description: "Fields that are set at creation, and then left to others in plans and in later applies, " +
			"such as `spec.replicas` or `spec.template.spec.containers[*].image`." + more + " Unset by default.",
		ElementType: types.StringType, Optional: true, Validators: []validator.List{fw.Check(rule)},
	}
}

// parseAll reads a list of texts. It skips those that are not valid, which the schema has reported, or not known.
func parseAll[T any](texts []string, parse func(string) (T, error)) (parsed []T) {
	for _, text := range texts {
		if value, err := parse(text); err == nil {
			parsed = append(parsed, value)
		}
	}
	return parsed
}

func importOfObject() *lifecycle.Import {
	return &lifecycle.Import{
		Form: "<cluster_id>/<kind>[.<group>]/[<namespace>/]<name>",
		Parse: func(importID string) (string, mapping.Values, bool) {
			id, ok := manifests.ParseID(importID)
			return id.String(), mapping.Values{"cluster_id": id.Cluster}, ok
		},
	}
}
