package fw

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-rancher2/internal/mapping"
)

// describer turns a schema and its model into the fields of package mapping.
// It refuses, by the attribute's name, whatever those fields cannot express.
type describer struct {
	// of holds the schema, whose own type differs between resources and data sources.
	of tfsdk.State
	// attributes has the schema's attributes, as opposed to its blocks, by dotted path without indexes.
	attributes map[string]schema.Attribute
}

// schemaObject is the inside of a schema or of a block. The framework does not export A and B.
type schemaObject[A schema.Attribute, B schema.Block, As ~map[string]A] interface {
	GetAttributes() As
	GetBlocks() map[string]B
}

// declarationsOf returns the attributes and the blocks of a schema or of a block, by name.
func declarationsOf[A schema.Attribute, B schema.Block, As ~map[string]A](
	object schemaObject[A, B, As],
) map[string]any {
	all := map[string]any{}
	for name, attribute := range object.GetAttributes() {
		all[name] = attribute
	}
	for name, block := range object.GetBlocks() {
		all[name] = block
	}
	return all
}

// membersOf returns the members of a model by attribute name.
func membersOf(model reflect.Type) map[string]reflect.StructField {
	members := map[string]reflect.StructField{}
	for _, member := range reflect.VisibleFields(model) {
		if name := member.Tag.Get("tfsdk"); name != "" {
			members[name] = member
		}
	}
	return members
}

// innerModel returns the struct that a member has for a block or an object. It returns nil for
// one of the framework's own values, such as types.List, whose inside then has no tags.
func innerModel(member reflect.Type) reflect.Type {
	for member != nil && (member.Kind() == reflect.Slice || member.Kind() == reflect.Pointer) {
		member = member.Elem()
	}
	if member == nil || member.Kind() != reflect.Struct || member.Implements(reflect.TypeFor[attr.Value]()) {
		return nil
	}
	return member
}

// fields describes the whole schema.
func (d describer) fields(ctx context.Context, model reflect.Type) (mapping.Object, error) {
	declarations := declarationsOf(d.of.Schema)
	if id, has := declarations["id"].(schema.Attribute); !has || !id.IsComputed() {
		return nil, errors.New("id: the schema needs a computed id: wrap its attributes in fw.WithID or " +
			"fw.WithMetadata")
	}
	for _, name := range []string{"id", "timeouts"} {
		if _, inModel := membersOf(model)[name]; declarations[name] != nil && !inModel {
			return nil, fmt.Errorf("%s: the model %s lacks %[1]s", name, model)
		}
		delete(declarations, name)
	}
	return d.object(ctx, model, declarations, "")
}

// object describes the members of a schema, a block or an object. A declaration is a schema.Attribute, a
// schema.Block or an objectMember. The model may be nil.
func (d describer) object(
	ctx context.Context, model reflect.Type, declarations map[string]any, prefix string,
) (mapping.Object, error) {
	fields, members := mapping.Object{}, map[string]reflect.StructField{}
	if model != nil {
		members = membersOf(model)
	}
	for name, declaration := range declarations {
		member, has := members[name]
		if !has && model != nil {
			return nil, fmt.Errorf("%s%s: the model %s lacks %[2]s", prefix, name, model)
		}
		f, inside, err := d.field(ctx, declaration, member.Tag, prefix+name)
		if err != nil {
			return nil, fmt.Errorf("%s%s: %w", prefix, name, err)
		}
		if f.Kind == mapping.KindBlock {
			f.Fields, err = d.object(ctx, innerModel(member.Type), inside, prefix+name+".")
			if err != nil {
				return nil, err
			}
		}
		err = refuseUnsupported(f, d.attributes[prefix+name] != nil)
		if err != nil {
			return nil, fmt.Errorf("%s%s: %w", prefix, name, err)
		}
		fields[name] = withTypedDefault(f)
	}
	return fields, nil
}

// objectMember is a member of an attribute whose type is an object, or a list or a set of objects.
// The schema has only its type.
type objectMember struct {
	of       attr.Type
	settable bool
}

// field describes one declaration, less the fields of a block. It returns the declarations of those.
func (d describer) field(
	ctx context.Context, declaration any, tag reflect.StructTag, dotted string,
) (f mapping.Field, inside map[string]any, err error) {
	var of attr.Type
	switch declared := declaration.(type) {
	case schema.NestedAttribute:
		return f, nil, errors.New("a nested attribute does not exist in protocol 5: use fw.Block or fw.Blocks")
	case schema.Attribute:
		of, d.attributes[dotted] = declared.GetType(), declared
		f, err = attributeField(ctx, declared, dotted)
	case schema.Block:
		of, inside = declared.Type(), declarationsOf(declared.GetNestedObject())
		f.Description, f.Deprecated, f.Optional = declared.GetDescription(), declared.GetDeprecationMessage(), true
		declareOptions(&f, declared.GetNestedObject())
	case objectMember:
		of, f.Optional, f.Computed = declared.of, declared.settable, !declared.settable
	}
	if err == nil {
		err = declareType(ctx, &f, of)
	}
	if err != nil {
		return f, nil, err
	}
	if f.Kind == mapping.KindBlock && inside == nil {
		inside = map[string]any{}
		for name, memberType := range objectTypeIn(of).AttributeTypes() {
			inside[name] = objectMember{memberType, f.Settable()}
		}
	}
	declareOptions(&f, declaration)
	return f, inside, declareTags(&f, tag)
}

// attributeField reads an attribute's flags and its default.
func attributeField(ctx context.Context, a schema.Attribute, dotted string) (mapping.Field, error) {
	value, hasDefault, err := defaultOf(ctx, a, attributePath(strings.ReplaceAll(dotted, ".", ".0.")))
	return mapping.Field{
		Description: a.GetDescription(), Deprecated: a.GetDeprecationMessage(), Default: value,
		Required: a.IsRequired(), Optional: a.IsOptional(), Computed: a.IsComputed() && !hasDefault,
		Sensitive: a.IsSensitive(), WriteOnly: a.IsWriteOnly(),
	}, err
}

// declareOptions takes note of the validators and plan modifiers of an attribute, a block or a block's object.
func declareOptions(f *mapping.Field, declaration any) {
	value := reflect.Indirect(reflect.ValueOf(declaration))
	if validators := value.FieldByName("Validators"); validators.IsValid() {
		for _, validator := range validators.Seq2() {
			declareValidator(f, validator.Interface())
		}
	}
	if modifiers := value.FieldByName("PlanModifiers"); modifiers.IsValid() {
		for _, modifier := range modifiers.Seq2() {
			if own, is := modifier.Interface().(Modifier); is {
				own.declare(f)
			} else {
				f.HasPlanModifier = true
			}
		}
	}
}

// declareValidator takes note of a validator. The framework runs them all. Of its library's, two also say
// something that the mapper or a test's sample needs.
func declareValidator(f *mapping.Field, validator any) {
	if own, is := validator.(Validator); is {
		own.declare(f)
		return
	}
	value := reflect.ValueOf(validator)
	switch value.Type().Name() {
	case "isRequiredValidator":
		f.Required, f.Optional = true, false
	case "ConflictsWithValidator":
		others, _ := value.FieldByName("PathExpressions").Interface().(path.Expressions)
		for _, other := range others {
			f.ConflictsWith = append(f.ConflictsWith, strings.ReplaceAll(other.String(), "[0]", ".0"))
		}
	}
}

// refuseUnsupported names a combination that the mapper would get wrong.
func refuseUnsupported(f mapping.Field, isAttribute bool) error {
	if f.Kind != mapping.KindBlock {
		if f.Key != "" || f.Shape != mapping.ShapeList {
			return errors.New("the options One, KeyedBy and MatchBy are only for blocks and objects")
		}
		return nil
	}
	if _, has := f.Fields[f.Key]; f.Key != "" && !has {
		return fmt.Errorf("the key %q is no attribute of the block", f.Key)
	}
	if isAttribute && f.Optional && f.Computed && !f.AsObject {
		return errors.New("a list or a set of objects that is Optional and Computed needs a Default. " +
			"Without one, a user could never empty it: give it a Default, or drop Computed")
	}
	if !f.Set || !f.Settable() {
		return nil
	}
	if f.Key == "" {
		return errors.New("a set of objects needs a key to pair them with Rancher's: " +
			"add MatchBy= or KeyedBy= to its tag")
	}
	return refuseInSet(f.Fields)
}

// refuseInSet names an attribute whose planned value would have to follow an element of a set, which has no identity.
func refuseInSet(fields mapping.Object) error {
	for _, name := range fields.Names() {
		f := fields[name]
		if f.Computed || f.HasPlanModifier {
			return fmt.Errorf("%s is computed or has a plan modifier, which a set of objects cannot hold: use a list",
				name)
		}
		if err := refuseInSet(f.Fields); err != nil {
			return err
		}
	}
	return nil
}
