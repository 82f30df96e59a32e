package fw

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/shared"
)

// Open is Call for opening an ephemeral resource. While the provider's own configuration
// is not known, which can be only in a plan, the results are unknown and that is no error.
func Open(ctx context.Context, resp *ephemeral.OpenResponse, subject string, work func(context.Context) error) {
	Call(ctx, &resp.Diagnostics, "open", subject, func(ctx context.Context) error {
		err := work(ctx)
		if !errors.Is(err, shared.ErrUnknown) {
			return err
		}
		shared.Warn(ctx, "Not opened until apply", "The results of %s are unknown in this plan, because %v. "+
			"OpenTofu takes no unknown result: there, add depends_on with that resource.", subject, err)
		resp.Result.Raw, err = tftypes.Transform(resp.Result.Raw, func(at *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
			if attribute, err := resp.Result.Schema.AttributeAtTerraformPath(ctx, at); err == nil && attribute.IsComputed() && value.IsNull() {
				return tftypes.NewValue(value.Type(), tftypes.UnknownValue), nil
			}
			return value, nil
		})
		return err
	})
}
