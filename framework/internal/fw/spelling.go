package fw

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/internal/check"
)

// Text is an id or a name without the space that a file or a heredoc puts around it, which Check lets pass.
func Text(value types.String) string { return check.TrimLine(value.ValueString()) }

// trimming returns how the space around the attribute's strings is dropped, as the SDK half drops it.
// V3 says that the object is sent to the API that trims every string.
func trimming(declared any, v3 bool) func(string) string {
	asWritten := func(text string) string { return text }
	switch a, _ := declared.(schema.Attribute); {
	case a == nil || a.IsWriteOnly() || !a.IsOptional() && !a.IsRequired():
		return asWritten
	case v3:
		return strings.TrimSpace
	}
	switch a := declared.(type) {
	case schema.StringAttribute:
		if len(a.Validators) > 0 {
			return check.TrimLine
		}
	case schema.MapAttribute:
		if len(a.Validators) > 0 {
			return check.TrimLine
		}
		return asWritten
	}
	return check.TrimSavedLine
}

// rewrite returns the values with each string replaced. With is told where the string is, and its trimming.
func (s snapshot) rewrite(ctx context.Context, v3 bool, with func(at *tftypes.AttributePath, text string, trim func(string) string) string) snapshot {
	// Neither conversion fails for a value that the framework made, nor a transform that keeps its types.
	raw, _ := s.object().ToTerraformValue(ctx)
	raw, _ = tftypes.Transform(raw, func(at *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
		if text := ""; !value.IsNull() && value.As(&text) == nil {
			owner := at
			if _, isAttribute := at.LastStep().(tftypes.AttributeName); !isAttribute {
				owner = at.WithoutLastStep()
			}
			declared, _ := s.of.Schema.AttributeAtTerraformPath(ctx, owner)
			value = tftypes.NewValue(tftypes.String, with(at, text, trimming(declared, v3)))
		}
		return value, nil
	})
	whole, _ := s.of.Schema.Type().ValueFromTerraform(ctx, raw)
	object, _ := whole.(types.Object)
	return snapshot{object.Attributes(), s.of}
}

// trimmed is the form in which values are compared and sent.
func (s snapshot) trimmed(ctx context.Context, v3 bool) snapshot {
	return s.rewrite(ctx, v3, func(_ *tftypes.AttributePath, text string, trim func(string) string) string { return trim(text) })
}

// respelt gives what was read the space around it that the state had.
func (s snapshot) respelt(ctx context.Context, v3 bool, prior tftypes.Value) snapshot {
	return s.rewrite(ctx, v3, func(at *tftypes.AttributePath, text string, trim func(string) string) string {
		found, _, _ := tftypes.WalkAttributePath(prior, at) // What is new has no earlier spelling.
		was := ""
		if before, had := found.(tftypes.Value); had && !before.IsNull() && before.As(&was) == nil && trim(was) == trim(text) {
			return was
		}
		return text
	})
}
