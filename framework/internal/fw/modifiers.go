package fw

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"

	"terraform-provider-rancher2/internal/mapping"
)

// Modifier is a plan modifier for an attribute of any type. Each has the name of an option of the SDK half.
//
// Whether a value changes can depend on other attributes, on the private state and on the API that holds the value.
// So a Modifier only declares an option, and Stored.ModifyPlan acts on it.
type Modifier struct {
	description string
	declare     func(*mapping.Field)
}

// ForceNew replaces the resource when the value changes. Unlike RequiresReplace, it takes null for an empty value.
func ForceNew() Modifier {
	return Modifier{"A change replaces the resource.", func(f *mapping.Field) { f.ForceNew = true }}
}

// PlainOptional is for a port's attribute that the SDK declares as optional and not computed. Its state may hold an
// empty value where the configuration has none, which Terraform allows only for a computed attribute. So the schema
// says Computed, and this modifier tells the mapper that the attribute is not.
func PlainOptional() Modifier {
	return Modifier{"An omitted value is unset.", func(f *mapping.Field) { f.Computed = false }}
}

// Clearable empties an optional and computed attribute that has left the configuration, if the last apply set it.
func Clearable() Modifier {
	return Modifier{"What was applied goes when it is omitted.", func(f *mapping.Field) { f.Clearable = true }}
}

// Volatile plans a computed attribute as unknown in every update.
func Volatile() Modifier {
	return Modifier{"Every update changes it.", func(f *mapping.Field) { f.Volatile = true }}
}

// CreateOnly is for an attribute that Rancher ignores in an update. It plans no change, and warns the user.
func CreateOnly() Modifier {
	return Modifier{"Rancher takes it only at creation.", func(f *mapping.Field) { f.CreateOnly = true }}
}

// KeepWhen plans no change when the test passes. The test gets the values of the enclosing object.
func KeepWhen(satisfied func(prior, planned mapping.Values) bool) Modifier {
	return Modifier{
		"The current value may already be what is asked for.", func(f *mapping.Field) { f.KeepWhen = satisfied },
	}
}

// RequiredUnlessWriteOnly refuses a configuration that has neither the attribute nor its write-only form.
func RequiredUnlessWriteOnly() Modifier {
	return Modifier{
		"This or its write-only form is required.", func(f *mapping.Field) { f.RequiredUnlessWriteOnly = true },
	}
}

// Description implements planmodifier.Describer.
func (m Modifier) Description(context.Context) string { return m.description }

// MarkdownDescription implements planmodifier.Describer.
func (m Modifier) MarkdownDescription(context.Context) string { return m.description }

// The framework wants one method for each type of attribute. None has anything to do.

// PlanModifyString implements planmodifier.String.
func (Modifier) PlanModifyString(context.Context, planmodifier.StringRequest, *planmodifier.StringResponse) {
}

// PlanModifyBool implements planmodifier.Bool.
func (Modifier) PlanModifyBool(context.Context, planmodifier.BoolRequest, *planmodifier.BoolResponse) {
}

// PlanModifyInt32 implements planmodifier.Int32.
func (Modifier) PlanModifyInt32(context.Context, planmodifier.Int32Request, *planmodifier.Int32Response) {
}

// PlanModifyInt64 implements planmodifier.Int64.
func (Modifier) PlanModifyInt64(context.Context, planmodifier.Int64Request, *planmodifier.Int64Response) {
}

// PlanModifyFloat32 implements planmodifier.Float32.
func (Modifier) PlanModifyFloat32(context.Context, planmodifier.Float32Request, *planmodifier.Float32Response) {
}

// PlanModifyFloat64 implements planmodifier.Float64.
func (Modifier) PlanModifyFloat64(context.Context, planmodifier.Float64Request, *planmodifier.Float64Response) {
}

// PlanModifyList implements planmodifier.List.
func (Modifier) PlanModifyList(context.Context, planmodifier.ListRequest, *planmodifier.ListResponse) {
}

// PlanModifySet implements planmodifier.Set.
func (Modifier) PlanModifySet(context.Context, planmodifier.SetRequest, *planmodifier.SetResponse) {
}

// PlanModifyMap implements planmodifier.Map.
func (Modifier) PlanModifyMap(context.Context, planmodifier.MapRequest, *planmodifier.MapResponse) {
}

// PlanModifyObject implements planmodifier.Object.
func (Modifier) PlanModifyObject(context.Context, planmodifier.ObjectRequest, *planmodifier.ObjectResponse) {
}
