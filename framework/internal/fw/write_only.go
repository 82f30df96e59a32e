package fw

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-rancher2/internal/mapping"
)

// WithWriteOnly adds `x_wo` and `x_wo_version` to the attributes of a schema or of a block. In the model they are a
// types.String and a types.Int64, with no wire tag. Stored checks them, sends the value and keeps it out of the state.
func WithWriteOnly(attributes map[string]schema.Attribute, form mapping.WriteOnly) map[string]schema.Attribute {
	for name, f := range form.Fields() {
		declare := Validator{func(own *mapping.Field) {
			own.Local, own.InPlaceOf, own.VersionOptional, own.Rules = true, f.InPlaceOf, f.VersionOptional, f.Rules
		}}
		if f.WriteOnly {
			attributes[name] = schema.StringAttribute{
				Description: f.FullDescription(), Optional: true, Sensitive: true, WriteOnly: true,
				Validators: []validator.String{declare},
			}
			continue
		}
		attributes[name] = schema.Int64Attribute{
			Description: f.FullDescription(), Optional: true,
			Validators: []validator.Int64{declare, int64validator.AtLeast(0)},
		}
	}
	return attributes
}

// CheckWriteOnly validates a write-only form for a resource that does not embed Stored.
func CheckWriteOnly(config tfsdk.Config, form mapping.WriteOnly) (diags diag.Diagnostics) {
	fields := form.Fields()
	fields[form.For] = mapping.Field{Kind: form.Kind, Optional: true, Sensitive: true}
	problems := fields.CheckShape(fields.Values(unpack(config.Raw, &diags)))
	return append(diags, diagnostics(problems)...)
}

// InPlaceOf is how a port, which spells out every attribute, gives mapping.WriteOnly.For.
func InPlaceOf(path string) Validator {
	return Validator{func(f *mapping.Field) { f.InPlaceOf = path }}
}

// VersionOptional is how a port gives mapping.WriteOnly.VersionOptional.
func VersionOptional() Validator {
	return Validator{func(f *mapping.Field) { f.VersionOptional = true }}
}
