package fw

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/defaults"
)

// orDefault returns the attribute's default in place of null, which is what a
// state holds for an attribute that is newer than it, or that the incumbent found empty.
func orDefault(ctx context.Context, declared any, value attr.Value) attr.Value {
	if !value.IsNull() {
		return value
	}
	switch a := declared.(type) {
	case schema.MapAttribute:
		if emptyForNull(a.PlanModifiers) {
			return zero(ctx, a.GetType())
		}
	case schema.StringAttribute:
		if emptyForNull(a.PlanModifiers) {
			return zero(ctx, a.GetType())
		}
		return defaultOf(ctx, a.Default, value, defaults.String.DefaultString, func(r defaults.StringResponse) attr.Value { return r.PlanValue })
	case schema.BoolAttribute:
		return defaultOf(ctx, a.Default, value, defaults.Bool.DefaultBool, func(r defaults.BoolResponse) attr.Value { return r.PlanValue })
	case schema.Int64Attribute:
		return defaultOf(ctx, a.Default, value, defaults.Int64.DefaultInt64, func(r defaults.Int64Response) attr.Value { return r.PlanValue })
	case schema.Float64Attribute:
		return defaultOf(ctx, a.Default, value, defaults.Float64.DefaultFloat64, func(r defaults.Float64Response) attr.Value { return r.PlanValue })
	}
	return value
}

func defaultOf[D, Req, Resp any](ctx context.Context, source D, none attr.Value, ask func(D, context.Context, Req, *Resp), value func(Resp) attr.Value) attr.Value {
	if any(source) == nil {
		return none
	}
	var req Req
	var resp Resp
	ask(source, ctx, req, &resp)
	return value(resp)
}

func emptyForNull[T any](modifiers []T) bool {
	return slices.ContainsFunc(modifiers, func(modifier T) bool {
		own, _ := any(modifier).(Modifier)
		return own.emptyForNull
	})
}
