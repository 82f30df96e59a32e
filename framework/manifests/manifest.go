// Package manifests holds the types for a Kubernetes object of any kind.
package manifests

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/inventory"
	"terraform-provider-rancher2/shared/manifests"
)

const (
	typeName = "rancher2_manifest"
	// Terraform hides an attribute whole or not at all, so an object comes in parts.
	shownPart, hiddenPart, writeOnlyPart = "manifest", "sensitive_fields", "sensitive_fields_wo"
	writeOnlyVersion                     = writeOnlyPart + "_version"

	clusterDescription = "Cluster that holds the object. For a `rancher2_cluster_v2`, give its `cluster_v1_id`."
)

type manifestResource struct{ fw.Stored[manifestModel] }

// NewManifest returns rancher2_manifest.
func NewManifest() resource.Resource {
	return &manifestResource{fw.Stored[manifestModel]{Type: typeName, Timeouts: lifecycle.Minutes(10), Behaviour: lifecycle.Behaviour{
		Import: &lifecycle.Import{Form: "<cluster_id>/<kind>[.<group>]/[<namespace>/]<name>", Parse: func(importID string) (string, mapping.Values, bool) {
			id, ok := manifests.ParseID(importID)
			return id.String(), mapping.Values{"cluster_id": id.Cluster}, ok
		}},
		Validate: validate, Plan: plan, Create: apply, Update: apply, Read: read, Delete: remove,
	}}}
}

func (*manifestResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	// The behaviour checks the documents, since Terraform quotes the source of an attribute that an error points to.
	document := func(description string) schema.StringAttribute {
		return schema.StringAttribute{Description: description, CustomType: fw.TypeOf[fw.YAML]()}
	}
	manifest := document("The object, in YAML or JSON. Another `kind`, API group, `metadata.name` or `metadata.namespace` replaces the resource. " +
		"Without a namespace, an object of a namespaced kind goes into `default`. Plans show this text, so a Secret's values belong in `sensitive_fields`.")
	manifest.Required = true
	hidden := document("More fields of the object, in YAML or JSON, which no plan shows: a Secret's `data` or `stringData`, or a password in another kind. " +
		"Maps are merged with those of `manifest`, and a list stands in one or the other. Unset by default.")
	hidden.Optional, hidden.Sensitive = true, true
	status := fw.Optional("Status that it must have: `True`, `False` or `Unknown`. When omitted, that is `True`.")
	status.Validators = []validator.String{fw.OneOf("True", "False", "Unknown")}
	resp.Schema = schema.Schema{
		Description: "A Kubernetes object of any kind, in any cluster that Rancher manages, with no kubeconfig. Its plan needs neither the cluster nor the kind to exist yet. " +
			"It is written by server-side apply: only the fields that the configuration sets are compared, and one that leaves the configuration is removed.",
		Attributes: fw.WithWriteOnly(fw.WithID(map[string]schema.Attribute{
			"cluster_id": fw.Fixed(clusterDescription, check.ClusterID),
			shownPart:    manifest,
			hiddenPart:   hidden,
			"kind":       schema.StringAttribute{Description: "Kind of the object.", Computed: true},
			"name":       schema.StringAttribute{Description: "Name of the object.", Computed: true},
			"namespace":  schema.StringAttribute{Description: "Namespace of the object, which is empty for a cluster-wide one.", Computed: true},
		}), mapping.WriteOnly{
			For: hiddenPart,
			Description: "Write-only form of `sensitive_fields`. Every create and update sends it. " +
				"It needs `sensitive_fields_wo_version`.",
		}),
		Blocks: map[string]schema.Block{
			"timeouts": fw.Timeouts(ctx),
			"wait_for": fw.Blocks("A condition in the object's `status.conditions`, for which a create or an update waits. It counts once the change has rolled out, and a final failure ends the wait.", map[string]schema.Attribute{
				"condition": fw.Required("Type of the condition, such as `Ready`, `Available` or `Established`.", check.OneLine),
				"status":    status,
			}, nil),
		},
	}
}

type manifestModel struct {
	ID                       types.String   `tfsdk:"id"`
	Timeouts                 timeouts.Value `tfsdk:"timeouts"`
	ClusterID                types.String   `tfsdk:"cluster_id" wire:",Local"`
	Manifest                 fw.YAML        `tfsdk:"manifest" wire:",Local"`
	SensitiveFields          fw.YAML        `tfsdk:"sensitive_fields" wire:",Local"`
	SensitiveFieldsWO        types.String   `tfsdk:"sensitive_fields_wo"`
	SensitiveFieldsWOVersion types.Int64    `tfsdk:"sensitive_fields_wo_version"`
	Kind                     types.String   `tfsdk:"kind" wire:",Local"`
	Name                     types.String   `tfsdk:"name" wire:",Local"`
	Namespace                types.String   `tfsdk:"namespace" wire:",Local"`
	WaitFor                  []struct {
		Condition types.String `tfsdk:"condition"`
		Status    types.String `tfsdk:"status"`
	} `tfsdk:"wait_for" wire:",Local"`
}

// Lists returns the area's list resources.
func Lists() []fw.Lister {
	filter := func(description string, required bool, rule check.Rule) fw.Filter {
		return fw.Filter{Description: description, Required: required, Validators: []validator.String{fw.Check(rule)}}
	}
	return []fw.Lister{{
		Type: typeName, Description: "Lists a cluster's objects of one kind. A Secret comes without its values.",
		Filters: fw.ByName("name").
			With("cluster_id", filter("Cluster to look in.", true, check.ClusterID)).
			With("api_version", filter("API version of the kind, such as `apps/v1`.", true, check.APIVersion)).
			With("kind", filter("The kind, such as `Deployment`.", true, check.Kind)).
			With("namespace", filter("Only those in this namespace.", false, check.DNSLabel)),
		BuiltIn: "those that Kubernetes, Rancher or a controller has made, which includes all in their own namespaces", Inventory: inventory.ListManifests,
	}}
}
