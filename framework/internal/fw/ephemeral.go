package fw

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/shared"
)

// Open is Call for opening an ephemeral resource. During a plan the provider's own configuration may be unknown.
// The results are then unknown too, which is no error.
func Open(ctx context.Context, resp *ephemeral.OpenResponse, subject string, work func(context.Context) error) {
	Call(ctx, &resp.Diagnostics, "open", subject, func(ctx context.Context) error {
		err := work(ctx)
		if !errors.Is(err, shared.ErrUnknown) {
			return err
		}
		shared.Warn(ctx, "Not opened until apply", "The results of %s are unknown in this plan, because %v. "+
			"OpenTofu does not accept unknown results: with OpenTofu, add depends_on for the resource that the "+
			"provider's configuration refers to.", subject, err)
		resp.Result.Raw, err = tftypes.Transform(resp.Result.Raw,
			func(at *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
				if attribute, err := resp.Result.Schema.AttributeAtTerraformPath(ctx, at); err == nil &&
					attribute.IsComputed() && value.IsNull() {
					return tftypes.NewValue(value.Type(), tftypes.UnknownValue), nil
				}
				return value, nil
			})
		return err
	})
}
