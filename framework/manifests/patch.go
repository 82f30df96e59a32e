package manifests

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

type patchResource struct{ fw.Stored[patchModel] }

// NewPatch returns rancher2_manifest_patch.
func NewPatch() resource.Resource {
	return &patchResource{fw.Stored[patchModel]{
		Type:     "rancher2_manifest_patch",
		Timeouts: lifecycle.Minutes(10),
		Behaviour: lifecycle.Behaviour{
			Import:   importOfObject(),
			Validate: validateParts,
			Plan:     planPatch,
			Create:   applyPatch,
			Update:   applyPatch,
			Read:     readPatch,
			Delete:   revertPatch,
		},
	}}
}

func (*patchResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := objectAttributes("The object's `apiVersion`, `kind` and name, and the fields to set, " +
		"in YAML or JSON.")
	attributes["field_manager"] = schema.StringAttribute{
		Description: "Name under which the object's `metadata.managedFields` lists the fields of this patch.",
		Computed:    true,
	}
	attributes["original"] = schema.StringAttribute{
		Description: "The values that the patch has overwritten, in JSON, which a destroy puts back. " +
			"The state holds them also when `sensitive_fields_wo` has overwritten them.",
		Computed: true, Sensitive: true, PlanModifiers: []planmodifier.String{fw.Volatile()},
	}
	resp.Schema = schema.Schema{
		Description: "Sets some fields of a Kubernetes object that is somebody else's, such as the `default` " +
			"ServiceAccount. It never creates or deletes the object. A destroy puts back what the fields held.",
		Attributes: attributes,
		Blocks:     map[string]schema.Block{"timeouts": fw.Timeouts(ctx)},
	}
}

// The original values are in an attribute because the private state can be lost.
type patchModel struct {
	objectModel
	FieldManager types.String `tfsdk:"field_manager" wire:",Local"`
	Original     types.String `tfsdk:"original" wire:",Local"`
}

// patchOf returns the patch of a state, or a new patch if the state is nil.
func patchOf(m *manifests.Manifest, state mapping.Values) *manifests.Patch {
	patch := &manifests.Patch{Manifest: m, Manager: cmp.Or(state.String("field_manager"), manifests.NewPatchManager())}
	_ = patch.Original.UnmarshalJSON([]byte(state.String("original"))) // A new patch has overwritten nothing.
	return patch
}

func savePatch(call *lifecycle.Call, patch *manifests.Patch, values mapping.Values) {
	original, _ := json.Marshal(patch.Original) //nolint:errchkjson // It came as JSON.
	values["field_manager"], values["original"] = patch.Manager, string(original)
	saveObject(call, patch.Manifest, values)
}

func planPatch(ctx context.Context, p *lifecycle.Plan) error {
	if !planIdentity(p) {
		return nil
	}
	m, whole, err := configuredObject(p.Clients, p.Config)
	if err != nil {
		return err
	}
	patch := patchOf(m, p.Prior)
	ctx = withOriginalValues(withHiddenValues(ctx, p.Config), patch, whole)
	return refusedInDryRun(manifests.Redacted(ctx, patch.DryRun(ctx, whole)))
}

// withOriginalValues hides what is sent back to a Secret.
func withOriginalValues(ctx context.Context, patch *manifests.Patch, manifest wire.Object) context.Context {
	if !manifests.IsSecret(manifest) {
		return ctx
	}
	return rest.WithSecrets(ctx, slices.Collect(maps.Values(patch.Original.StringMap("data")))...)
}

func applyPatch(ctx context.Context, call *lifecycle.Call) error {
	m, whole, err := objectToWrite(call)
	if err != nil {
		return err
	}
	patch := patchOf(m, call.Prior)
	ctx = withOriginalValues(withHiddenValues(ctx, call.Values), patch, whole)
	live, err := patch.Apply(ctx, whole)
	switch {
	case err == nil:
		noteApplied(call, live, patch.Fields(live))
		savePatch(call, patch, mapping.Values{})
	case !patch.Sent:
	case call.Op == lifecycle.OpCreate:
		// The write may have been carried out, and only the state can undo it.
		savePatch(call, patch, mapping.Values{})
	default:
		// The old documents keep the change in the next plan.
		before := mapping.Values{}
		for _, name := range []string{shownPart, hiddenPart, writeOnlyVersion} {
			before[name] = call.Prior[name]
		}
		savePatch(call, patch, before)
	}
	return manifests.Redacted(ctx, err)
}

func readPatch(ctx context.Context, call *lifecycle.Call) error {
	m, err := storedObject(call)
	if err != nil {
		return err
	}
	live, err := m.Get(withHiddenValues(ctx, call.Values))
	if err != nil {
		return err
	}
	patch := patchOf(m, call.Values)
	if call.Values.String(shownPart) == "" {
		// An imported patch has set nothing yet.
		patch.Original = wire.Object{"metadata": wire.Object{"uid": live.Get("metadata.uid")}}
		savePatch(call, patch, mapping.Values{shownPart: check.FormatYAML(manifests.IdentityOf(live)), hiddenPart: nil})
		return nil
	}
	if !patch.IsOn(live) {
		return fmt.Errorf("%w: another object has taken its name", shared.ErrGone)
	}
	saveObject(call, m, observedParts(call, live, patch.Fields(live)))
	return nil
}

func revertPatch(ctx context.Context, call *lifecycle.Call) error {
	m, err := storedObject(call)
	if err != nil {
		return err
	}
	patch := patchOf(m, call.Values)
	return patch.Revert(withOriginalValues(ctx, patch, part(call.Values, shownPart)))
}
