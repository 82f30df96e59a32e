// Package fw holds what the framework half's types have in common: Stored, which is a whole
// resource but for its schema and model, the plan modifiers that keep SDK-written state quiet, and the lists.
package fw

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-rancher2/shared"
)

// Call runs one operation on Rancher, and turns its warnings and its error into
// diagnostics that hold none of the context's secrets. It reports success.
func Call(ctx context.Context, diags *diag.Diagnostics, verb, subject string, work func(context.Context) error) bool {
	ctx, warnings := shared.CollectWarnings(ctx)
	err := work(ctx)
	for _, w := range warnings() {
		diags.AddWarning(w.Summary, w.Detail)
	}
	if err != nil {
		diags.AddError(fmt.Sprintf("Cannot %s %s", verb, subject), shared.Explain(ctx, err))
	}
	return err == nil
}

// Subject is how messages name an object.
func Subject(typeName, id string) string {
	if id == "" {
		return typeName
	}
	return fmt.Sprintf("%s %q", typeName, id)
}
