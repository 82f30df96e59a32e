// Package manifests holds the types for Kubernetes objects of any kind: one object, a file of them, and a patch.
package manifests

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/manifests/fieldpath"
)

const typeName = "rancher2_manifest"

type manifestResource struct{ fw.Stored[manifestModel] }

// NewManifest returns rancher2_manifest.
func NewManifest() resource.Resource {
	return &manifestResource{fw.Stored[manifestModel]{
		Type:     typeName,
		Timeouts: lifecycle.Minutes(10),
		Behaviour: lifecycle.Behaviour{
			Import:   importOfObject(),
			Validate: validateManifest,
			Plan:     planManifest,
			Create:   applyManifest,
			Update:   applyManifest,
			Read:     readManifest,
			Delete:   deleteManifest,
		},
	}}
}

func (*manifestResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := objectAttributes("The object, in YAML or JSON.")
	attributes["ignore_fields"] = ignoreFields("", func(text string) error {
		_, err := manifests.ParseIgnored(text)
		return err
	})
	attributes["wait_for_ready"] = schema.BoolAttribute{
		Description: "Whether a create or an update waits until the object is ready, as kubectl and Flux " +
			"understand that. When omitted, it does not wait.",
		Optional: true,
	}
	attributes["status"] = schema.StringAttribute{
		Description: "The object's `status` in JSON, for `jsondecode()`, as it was after the last wait or refresh. " +
			"It is `{}` with `sensitive_fields_wo`, since a status may repeat those values.",
		Computed: true, PlanModifiers: []planmodifier.String{fw.Volatile()},
	}
	resp.Schema = schema.Schema{
		Description: "A Kubernetes object of any kind, in any cluster that Rancher manages, with no kubeconfig. " +
			"Its plan needs neither the cluster nor the kind to exist yet. It is written by server-side apply: only " +
			"the fields that the configuration sets are compared, " +
			"and a field that leaves the configuration is removed.",
		Attributes: attributes,
		Blocks:     map[string]schema.Block{"timeouts": fw.Timeouts(ctx), "wait_for": waitFor()},
	}
}

func waitFor() schema.Block {
	status := fw.Optional("Status that the condition must have: `True`, `False` or `Unknown`. " +
		"When omitted, it is `True`.")
	status.Validators = []validator.String{fw.OneOf("True", "False", "Unknown")}
	isPath := func(text string) error {
		_, err := fieldpath.Parse(text)
		return err
	}
	return fw.Blocks("A condition or a field for which a create or an update waits. It counts once the object's "+
		"controller has seen the change, and a final failure ends the wait.", map[string]schema.Attribute{
		"condition": fw.Optional("Type of a condition in `status.conditions`, such as `Ready`, `Available` or "+
			"`Established`. When omitted, `field` is required.", check.OneLine),
		"status": status,
		"field": fw.Optional("Path of a field, such as `status.loadBalancer.ingress[0].ip`. "+
			"When omitted, `condition` is required.", isPath),
		"value": fw.Optional("Value that the field must have. When omitted, any value will do but an empty one, " +
			"`0` or `false`."),
	}, nil)
}

type manifestModel struct {
	objectModel
	IgnoreFields types.List   `tfsdk:"ignore_fields" wire:",Local"`
	WaitForReady types.Bool   `tfsdk:"wait_for_ready" wire:",Local"`
	Status       types.String `tfsdk:"status" wire:",Local"`
	WaitFor      []struct {
		Condition types.String `tfsdk:"condition"`
		Status    types.String `tfsdk:"status"`
		Field     types.String `tfsdk:"field"`
		Value     types.String `tfsdk:"value"`
	} `tfsdk:"wait_for" wire:",Local"`
}
