package resource

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
)

// withID declares `id`. If it were left implicit, a generated configuration would set it, which is invalid.
func withID(object mapping.Object) map[string]*schema.Schema {
	attributes := schemas(object)
	attributes["id"] = &schema.Schema{
		Type:        schema.TypeString,
		Optional:    true,
		Computed:    true,
		Description: "Id of the object. Rancher or the provider sets it.",
	}
	return attributes
}

func schemas(object mapping.Object) map[string]*schema.Schema {
	out := make(map[string]*schema.Schema, len(object))
	for name, f := range object {
		out[name] = schemaOf(f)
	}
	return out
}

func schemaOf(f mapping.Field) *schema.Schema {
	s := &schema.Schema{
		Type:        valueType(f.Kind),
		Description: f.FullDescription(), Deprecated: f.Deprecated,
		Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
	}
	if f.Set {
		s.Type = schema.TypeSet
	}
	switch f.Kind {
	case mapping.KindList, mapping.KindMap:
		s.Elem = &schema.Schema{Type: valueType(f.Elem)}
	case mapping.KindBlock:
		s.Elem = &schema.Resource{Schema: schemas(f.Fields)}
	default:
	}
	if !f.Settable() {
		return s
	}
	s.ForceNew, s.Default, s.WriteOnly = f.ForceNew, f.Default, f.WriteOnly
	s.ConflictsWith, s.AtLeastOneOf = f.ConflictsWith, f.AtLeastOneOf
	if f.Single {
		s.MaxItems = 1
	}
	if stored := f.Form.Stored; stored != nil {
		s.StateFunc = func(value any) string { return stored(wire.AsString(value)) }
	}
	return s
}

func valueType(kind mapping.Kind) schema.ValueType {
	return [...]schema.ValueType{
		mapping.KindString: schema.TypeString,
		mapping.KindInt:    schema.TypeInt,
		mapping.KindFloat:  schema.TypeFloat,
		mapping.KindBool:   schema.TypeBool,
		mapping.KindList:   schema.TypeList,
		mapping.KindMap:    schema.TypeMap,
		mapping.KindBlock:  schema.TypeList,
	}[kind]
}
