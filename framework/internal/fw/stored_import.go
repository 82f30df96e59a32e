package fw

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

// importedEntry stands in the private state from an import until the read that follows it.
const importedEntry = "imported"

// Import says how an import id names an object.
type Import struct {
	// Form is what an import id looks like, such as "<cluster_id>.<name>".
	Form string
	// Parse gives the state's id, and the attributes that Store needs to find
	// the object. Without it the import id is the state's id.
	Parse func(importID string) (id string, values shared.Object, ok bool)
}

// ImportState implements resource.ResourceWithImportState. It makes no request:
// Terraform reads the object next. Attributes start empty, not null, since
// Terraform lets an empty value stand for an omitted one and not the reverse.
func (s *Stored[M]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	importID := strings.TrimSpace(req.ID)
	id, known, ok := importID, shared.Object{}, importID != ""
	if s.Import.Parse != nil {
		id, known, ok = s.Import.Parse(importID)
	}
	if !ok {
		// The id is not quoted: a token's holds its secret.
		resp.Diagnostics.AddError("Invalid import id", fmt.Sprintf("That is not an import id of %s: the form is %s.", s.Type, s.Import.Form))
		return
	}
	whole, _ := resp.State.Schema.Type().(attr.TypeWithAttributeTypes)
	state := snapshot{map[string]attr.Value{}, resp.State}
	for name, of := range whole.AttributeTypes() {
		state.values[name] = null(ctx, of)
	}
	state = state.withDefaults(ctx)
	for name, value := range state.values {
		rules := check.WriteOnly{Of: strings.TrimSuffix(strings.TrimSuffix(name, "_version"), "_wo")}
		switch _, hasTwin := state.values[rules.Twin()]; {
		case known[name] != nil:
			state.values[name] = coerce(value, known[name])
		case value.IsNull() && !hasTwin:
			state.values[name] = zero(ctx, value.Type(ctx))
		}
	}
	state.values["id"] = types.StringValue(id)
	resp.Diagnostics.Append(resp.State.Set(ctx, state.object())...)
	Remember(ctx, resp.Private, importedEntry, true, &resp.Diagnostics)
}
