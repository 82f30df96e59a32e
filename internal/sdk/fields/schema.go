package fields

import (
	"fmt"
	"math"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/shared"
)

// Schema is the object as the SDK wants it.
func (o Object) Schema() map[string]*schema.Schema {
	out := make(map[string]*schema.Schema, len(o))
	for name, f := range o {
		out[name] = f.schema()
	}
	return out
}

func (f Field) settable() bool { return f.spec.Required || f.spec.Optional }

func (f Field) schema() *schema.Schema {
	spec := f.spec
	s := &schema.Schema{
		Type:        f.sdkType(),
		Description: f.FullDescription(), Deprecated: spec.Deprecated,
		Required: spec.Required, Optional: spec.Optional, Computed: spec.Computed, Sensitive: spec.Sensitive,
	}
	switch spec.Kind {
	case KindList, KindMap:
		s.Elem = &schema.Schema{Type: schema.TypeString}
	case KindBlock:
		s.Elem = &schema.Resource{Schema: spec.Fields.Schema()}
	default:
	}
	if !f.settable() {
		return s
	}
	s.ForceNew, s.Default, s.WriteOnly = spec.ForceNew, spec.Default, spec.WriteOnlyFor != ""
	s.MinItems, s.MaxItems = spec.MinItems, spec.MaxItems
	s.ConflictsWith, s.AtLeastOneOf = spec.ConflictsWith, spec.AtLeastOneOf
	if spec.Normalise != nil {
		s.StateFunc = func(value any) string { return spec.Normalise(shared.AsString(value)) }
	}
	return s
}

func (f Field) sdkType() schema.ValueType {
	if f.spec.Set {
		return schema.TypeSet
	}
	return [...]schema.ValueType{
		KindString: schema.TypeString, KindInt: schema.TypeInt, KindFloat: schema.TypeFloat, KindBool: schema.TypeBool,
		KindList: schema.TypeList, KindMap: schema.TypeMap, KindBlock: schema.TypeList,
	}[f.spec.Kind]
}

// FullDescription is the description, with the allowed values, the default and
// whether a change replaces the resource.
func (f Field) FullDescription() string {
	spec := f.spec
	if spec.Description == "" || !f.settable() {
		return spec.Description
	}
	parts := []string{spec.Description}
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(len(spec.OneOf) > 0, "One of `%s`.", strings.Join(spec.OneOf, "`, `"))
	if spec.Range != nil {
		add(spec.Range[1] < math.MaxInt32, "From %d to %d.", spec.Range[0], spec.Range[1])
		add(spec.Range[1] >= math.MaxInt32, "At least %d.", spec.Range[0])
	}
	if spec.Kind == KindBlock && spec.MaxItems != 1 {
		add(spec.Shape == ShapeFirst, "Only the first block counts.")
		add(spec.Shape == ShapeLast, "Only the last block counts.")
	}
	switch {
	case spec.Required, spec.NeededToCreate:
	case spec.Default == "":
		add(true, "Defaults to an empty string.")
	case spec.Default != nil:
		add(true, "Defaults to `%v`.", spec.Default)
	case spec.Clearable && spec.ServerDefault != nil:
		add(true, "When omitted, a value that this provider applied goes back to `%v`, with which Rancher starts. Any other is kept.", spec.ServerDefault)
	case spec.ServerDefault != nil:
		add(true, "When omitted, Rancher uses `%v`.", spec.ServerDefault)
	case strings.Contains(spec.Description, "When omitted"):
	case spec.Clearable, spec.Metadata && !spec.Local:
		add(true, "When omitted, what this provider applied is removed, and anything else is kept.")
	case spec.Computed:
		add(true, "When omitted, the current value is kept.")
	default:
		add(true, "Unset by default.")
	}
	add(spec.WriteOnlyFor != "", "No plan or state holds it. Needs Terraform or OpenTofu 1.11 or later.")
	add(spec.Since != "", "Needs Rancher %s or later.", spec.Since)
	add(spec.CreateOnly, "Rancher takes it only at creation, so no change to it is ever planned.")
	add(spec.ForceNew, "Changing it replaces the resource.")
	add(spec.ForceNewWhile != "", "While `%s` is true, changing it replaces the resource.", spec.ForceNewWhile)
	return strings.Join(parts, " ")
}

// Results returns the object as a data source gives it: every field computed only.
func (o Object) Results() Object {
	out := make(Object, len(o))
	for name, f := range o {
		if f.ofWriteOnly() {
			continue
		}
		f = f.Argument().ReadOnly()
		f.spec.Default = nil
		if f.spec.Kind == KindBlock {
			f.spec.Fields = f.spec.Fields.Results()
		}
		out[name] = f
	}
	return out
}

// Argument returns the field as a data source takes it: without what only a resource can have.
func (f Field) Argument() Field {
	f.spec.ForceNew, f.spec.Volatile, f.spec.KeepWhen = false, false, nil
	f.spec.ConflictsWith, f.spec.AtLeastOneOf, f.spec.ForceNewWhile = nil, nil, ""
	return f
}
