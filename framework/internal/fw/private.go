package fw

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// Private is a resource's private state, whose own type the framework does not export.
type Private interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// Recall returns an entry of the private state, or the zero value when there is none.
func Recall[T any](ctx context.Context, private Private, key string, diags *diag.Diagnostics) T {
	var value T
	stored, found := private.GetKey(ctx, key)
	diags.Append(found...)
	if len(stored) > 0 {
		if err := json.Unmarshal(stored, &value); err != nil {
			diags.AddError("Damaged private state", "The entry "+key+
				" in this resource's private state is not valid JSON: "+err.Error()+
				". Restore the state from a backup, or remove the resource from the state and import it again.")
		}
	}
	return value
}

// Remember stores an entry of the private state.
func Remember(ctx context.Context, private Private, key string, value any, diags *diag.Diagnostics) {
	stored, err := json.Marshal(value)
	if err != nil {
		diags.AddError("Cannot store private state",
			"The entry "+key+" cannot be encoded as JSON: "+err.Error()+". This is a bug in the provider: report it.")
		return
	}
	diags.Append(private.SetKey(ctx, key, stored)...)
}
