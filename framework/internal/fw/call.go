package fw

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
)

// Call runs one operation on Rancher, and turns its warnings and its error into diagnostics. The context's secrets are
// redacted. Call reports whether the operation succeeded.
func Call(ctx context.Context, diags *diag.Diagnostics, verb, subject string, work func(context.Context) error) bool {
	problems := lifecycle.Report(ctx, fmt.Sprintf("Cannot %s %s", verb, subject), work)
	diags.Append(diagnostics(problems)...)
	return !problems.Failed()
}

func diagnostics(problems mapping.Problems) (diags diag.Diagnostics) {
	for _, p := range problems {
		var d diag.Diagnostic = diag.NewErrorDiagnostic(p.Summary, p.Detail)
		if p.Warning {
			d = diag.NewWarningDiagnostic(p.Summary, p.Detail)
		}
		if p.Path != "" {
			d = diag.WithPath(attributePath(p.Path), d)
		}
		diags.Append(d)
	}
	return diags
}

func attributePath(dotted string) (at path.Path) {
	for step := range strings.SplitSeq(dotted, ".") {
		if i, err := strconv.Atoi(step); err == nil {
			at = at.AtListIndex(i)
		} else {
			at = at.AtName(step)
		}
	}
	return at
}

// asError turns diagnostics that arise inside an operation into the operation's warnings and its error.
func asError(ctx context.Context, diags diag.Diagnostics) (err error) {
	for _, d := range diags.Warnings() {
		shared.Warn(ctx, d.Summary(), "%s", d.Detail())
	}
	for _, d := range diags.Errors() {
		err = errors.Join(err, fmt.Errorf("%s: %s", d.Summary(), d.Detail()))
	}
	return err
}
