package fw

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/internal/check"
)

// This file has the commonest attributes of a new type. Each function returns the framework's own struct, which the
// caller may change.

// Optional is a string that may be omitted. End its description by saying what omitting it does.
func Optional(description string, rules ...check.Rule) schema.StringAttribute {
	return schema.StringAttribute{
		Description: description, Optional: true, Validators: []validator.String{Check(rules...)},
	}
}

// Required is a string that must be set, and must not be blank.
func Required(description string, rules ...check.Rule) schema.StringAttribute {
	return schema.StringAttribute{
		Description: description, Required: true, Validators: []validator.String{NotBlank(), Check(rules...)},
	}
}

// Fixed is Required for a string whose change replaces the resource.
func Fixed(description string, rules ...check.Rule) schema.StringAttribute {
	a := Required(description+" Changing it replaces the resource.", rules...)
	a.PlanModifiers = []planmodifier.String{ForceNew()}
	return a
}

// Flag is a boolean that is false by default.
func Flag(description string) schema.BoolAttribute {
	return schema.BoolAttribute{
		Description: description + " Defaults to `false`.",
		Optional:    true,
		Computed:    true,
		Default:     booldefault.StaticBool(false),
	}
}

// Set is an optional set of strings. In the model it is a types.Set.
func Set(description string, rules ...check.Rule) schema.SetAttribute {
	return schema.SetAttribute{
		Description: description, Optional: true, ElementType: types.StringType,
		Validators: []validator.Set{setvalidator.NoNullValues(), Check(rules...)},
	}
}

// Blocks is a block that may be repeated. In the model it is a slice of structs.
func Blocks(
	description string, attributes map[string]schema.Attribute, blocks map[string]schema.Block,
) schema.ListNestedBlock {
	return schema.ListNestedBlock{
		Description: description, NestedObject: schema.NestedBlockObject{Attributes: attributes, Blocks: blocks},
	}
}

// Block is a block that may appear once. Give its wire tag the option One.
func Block(
	description string, attributes map[string]schema.Attribute, blocks map[string]schema.Block,
) schema.ListNestedBlock {
	b := Blocks(description, attributes, blocks)
	b.Validators = []validator.List{listvalidator.SizeAtMost(1)}
	return b
}

// Timeouts is the block `timeouts`, whose defaults are Stored.Timeouts. In the model it is a timeouts.Value.
func Timeouts(ctx context.Context) schema.Block {
	return timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true})
}
