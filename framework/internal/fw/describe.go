package fw

import (
	"context"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/defaults"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/internal/mapping"
)

// describer turns a schema and its model into the fields that package mapping goes by.
type describer struct {
	// of has the schema, whose own type differs between resources and data sources.
	of tfsdk.State
	// computed holds the dotted paths that Terraform knows as computed, which a default or Unset makes them too.
	computed map[string]bool
}

func membersOf(model reflect.Type) map[string]reflect.StructField {
	members := map[string]reflect.StructField{}
	for _, member := range reflect.VisibleFields(model) {
		if name := member.Tag.Get("tfsdk"); name != "" {
			members[name] = member
		}
	}
	return members
}

// object is given no path for the inside of a computed list, of which a schema has only the type.
func (d describer) object(ctx context.Context, model reflect.Type, of attr.Type, at *path.Path, prefix string) (mapping.Object, error) {
	whole, _ := of.(attr.TypeWithAttributeTypes)
	fields, members := mapping.Object{}, membersOf(model)
	for name, memberType := range whole.AttributeTypes() {
		member, has := members[name]
		switch {
		case !has:
			return nil, fmt.Errorf("the model %s lacks %s", model, name)
		case prefix == "" && (name == "id" || name == "timeouts"):
			continue
		}
		f, inside := mapping.Field{Kind: kindOf(ctx, memberType), Form: formOf(memberType), Computed: true}, (*path.Path)(nil)
		if at != nil {
			inside = d.declared(ctx, &f, at.AtName(name), prefix+name)
		}
		err := applyTag(&f, member.Tag.Get("wire"))
		if fallback, has := member.Tag.Lookup("fallback"); has && err == nil {
			f.Default, err = parseAs(f.Kind, fallback)
			f.Computed = false
		}
		if list, is := memberType.(attr.TypeWithElementType); is && err == nil && f.Kind == mapping.KindBlock {
			f.Fields, err = d.object(ctx, member.Type.Elem(), list.ElementType(), inside, prefix+name+".")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		fields[name] = f
	}
	return fields, nil
}

// declared reads what the schema says of an attribute or a block. For a block it returns the path of its inside.
func (d describer) declared(ctx context.Context, f *mapping.Field, at path.Path, dotted string) (inside *path.Path) {
	var declaration any
	if a, notOne := d.of.Schema.AttributeAtPath(ctx, at); !notOne.HasError() {
		declaration, d.computed[dotted] = a, a.IsComputed()
		f.Description, f.Deprecated, f.Default = a.GetDescription(), a.GetDeprecationMessage(), defaultOf(ctx, a)
		f.Required, f.Optional, f.Computed = a.IsRequired(), a.IsOptional(), a.IsComputed() && f.Default == nil
		f.Sensitive, f.WriteOnly = a.IsSensitive(), a.IsWriteOnly()
	} else {
		var steps *tftypes.AttributePath
		for _, name := range strings.Split(dotted, ".") {
			if steps != nil {
				steps = steps.WithElementKeyInt(0)
			}
			steps = steps.WithAttributeName(name)
		}
		declaration, _, _ = tftypes.WalkAttributePath(d.of.Schema, steps) // The schema's type has it.
		f.Description = reflect.ValueOf(declaration).FieldByName("Description").String()
		f.Optional, f.Computed, inside = true, false, new(at.AtListIndex(0))
	}
	for _, name := range []string{"Validators", "PlanModifiers"} {
		all := reflect.ValueOf(declaration).FieldByName(name)
		for i := 0; all.IsValid() && i < all.Len(); i++ {
			declare(f, all.Index(i).Interface())
		}
	}
	return inside
}

// declare takes note of a validator or a modifier. Of the library's, only these say something that a mapping or a sample needs.
func declare(f *mapping.Field, option any) {
	switch option := option.(type) {
	case Modifier:
		option.declare(f)
	case Validator:
		option.declare(f)
	}
	switch value := reflect.ValueOf(option); value.Type().Name() {
	case "isRequiredValidator":
		f.Required, f.Optional = true, false
	case "ConflictsWithValidator":
		others, _ := value.FieldByName("PathExpressions").Interface().(path.Expressions)
		for _, other := range others {
			f.ConflictsWith = append(f.ConflictsWith, strings.ReplaceAll(other.String(), "[0]", ".0"))
		}
	}
}

func kindOf(ctx context.Context, of attr.Type) mapping.Kind {
	switch ty := of.TerraformType(ctx).(type) {
	case tftypes.List:
		if ty.ElementType.Is(tftypes.Object{}) {
			return mapping.KindBlock
		}
		return mapping.KindList
	case tftypes.Map:
		return mapping.KindMap
	}
	switch of.ValueType(ctx).(type) {
	case types.Bool:
		return mapping.KindBool
	case types.Int64:
		return mapping.KindInt
	case types.Float64:
		return mapping.KindFloat
	}
	return mapping.KindString
}

func defaultOf(ctx context.Context, attribute any) any {
	switch a := attribute.(type) {
	case schema.StringAttribute:
		if resp := new(defaults.StringResponse); a.Default != nil {
			a.Default.DefaultString(ctx, defaults.StringRequest{}, resp)
			return resp.PlanValue.ValueString()
		}
	case schema.BoolAttribute:
		if resp := new(defaults.BoolResponse); a.Default != nil {
			a.Default.DefaultBool(ctx, defaults.BoolRequest{}, resp)
			return resp.PlanValue.ValueBool()
		}
	case schema.Int64Attribute:
		if resp := new(defaults.Int64Response); a.Default != nil {
			a.Default.DefaultInt64(ctx, defaults.Int64Request{}, resp)
			return int(resp.PlanValue.ValueInt64())
		}
	}
	return nil
}

func applyTag(f *mapping.Field, tag string) (err error) {
	options := strings.Split(tag, ",")
	if f.Wire = options[0]; f.Wire == "-" {
		f.Wire, f.Local = "", true
	}
	flags := map[string]*bool{
		"local": &f.Local, "hidden": &f.Hidden, "omitempty": &f.OmitEmpty, "null": &f.ClearsToNull, "sorted": &f.Sorted,
		"shared": &f.Shared, "always": &f.Always, "keys": &f.Metadata, "sensitive": &f.Sensitive, "counts": &f.EmptyCounts,
	}
	for _, option := range options[1:] {
		switch name, value, _ := strings.Cut(option, "="); {
		case flags[option] != nil:
			*flags[option] = true
		case option == "one":
			f.Shape, f.Single = mapping.ShapeOne, true
		case name == "key":
			f.Shape, f.Key = mapping.ShapeKeyed, value
		case name == "match":
			f.Key = value
		case name == "since":
			f.Since = value
		case name == "absent":
			f.Absent, err = parseAs(f.Kind, value)
		case name == "default":
			f.ServerDefault, err = parseAs(f.Kind, value)
		default:
			err = fmt.Errorf("a wire tag has no option %q", option)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func parseAs(kind mapping.Kind, text string) (any, error) {
	switch kind {
	case mapping.KindBool:
		return strconv.ParseBool(text)
	case mapping.KindInt:
		return strconv.Atoi(text)
	default:
		return text, nil
	}
}
