package fields

import (
	"slices"

	"terraform-provider-rancher2/internal/check"
)

// Required makes the field required.
func (f Field) Required() Field {
	f.spec.Required, f.spec.Optional, f.spec.Computed = true, false, false
	return f
}

// Optional makes the field a plain optional one.
func (f Field) Optional() Field {
	f.spec.Required, f.spec.Optional, f.spec.Computed, f.spec.Clearable = false, true, false, false
	return f
}

// Computed makes the field optional and computed: omitting it keeps what Rancher has.
func (f Field) Computed() Field {
	f.spec.Required, f.spec.Optional, f.spec.Computed = false, true, true
	return f
}

// ReadOnly makes the field computed only. It is never sent.
func (f Field) ReadOnly() Field {
	f.spec.Required, f.spec.Optional, f.spec.Computed = false, false, true
	return f
}

// ForceNew makes a change replace the resource.
func (f Field) ForceNew() Field {
	f.spec.ForceNew = true
	return f
}

// ForceNewWhile makes a change of a top-level field replace the resource while this boolean is true in the state.
func (f Field) ForceNewWhile(attribute string) Field {
	f.spec.ForceNewWhile = attribute
	return f
}

// Sensitive hides the value in plans, and keeps it out of errors and logs.
func (f Field) Sensitive() Field {
	f.spec.Sensitive = true
	return f
}

// NotSensitive lifts the mark, for a data source that never had it.
func (f Field) NotSensitive() Field {
	f.spec.Sensitive = false
	return f
}

// Default is the value when the user says nothing. The description gains it.
func (f Field) Default(value any) Field {
	f.spec.Default = value
	return f
}

// ServerDefault is what Rancher stores when it is sent nothing. An unset field that reads as this is no change.
func (f Field) ServerDefault(value any) Field {
	f.spec.ServerDefault = value
	return f
}

// Absent is what the field reads as when Rancher has no such key, if not its zero.
func (f Field) Absent(value any) Field {
	f.spec.Absent = value
	return f
}

// Describe replaces the description.
func (f Field) Describe(description string) Field {
	f.spec.Description = description
	return f
}

// Deprecated warns whoever sets the field.
func (f Field) Deprecated(advice string) Field {
	f.spec.Deprecated = advice
	return f
}

// MinItems is the fewest elements of a list or blocks.
func (f Field) MinItems(n int) Field {
	f.spec.MinItems = n
	return f
}

// MaxItems is the most elements of a list or blocks.
func (f Field) MaxItems(n int) Field {
	f.spec.MaxItems = n
	return f
}

// Check validates a string, or each string of a list or a map, at plan time. An empty one always passes.
func (f Field) Check(rules ...check.Rule) Field {
	f.spec.Rules = slices.Concat(f.spec.Rules, rules)
	return f
}

// OneOf allows these values in any letter case, and sends them as they are spelt here.
func (f Field) OneOf(values ...string) Field {
	f.spec.OneOf = values
	return f
}

// Between bounds a whole number. Use math.MaxInt32 for no upper bound.
func (f Field) Between(least, most int) Field {
	f.spec.Range = &[2]int{least, most}
	return f
}

// ConflictsWith refuses the field beside these, given as the SDK's paths.
func (f Field) ConflictsWith(paths ...string) Field {
	f.spec.ConflictsWith = paths
	return f
}

// AtLeastOneOf requires one of these, given as the SDK's paths.
func (f Field) AtLeastOneOf(paths ...string) Field {
	f.spec.AtLeastOneOf = paths
	return f
}

// Wire is the field's dotted path in its parent on the wire, where that is not the camelCase of its name.
func (f Field) Wire(path string) Field {
	f.spec.Wire = path
	return f
}

// Local keeps the field in the state alone: the mapper neither sends nor reads it, nor anything in it.
func (f Field) Local() Field {
	f.spec.Local = true
	return f
}

// Hidden is for what Rancher takes and never returns: the state keeps it, and every write carries it.
// A read-only one is what only the answer to a create holds.
func (f Field) Hidden() Field {
	f.spec.Hidden = true
	return f
}

// OmitEmpty is for what Rancher refuses when empty: a zero is never sent, so a v3 field cannot be cleared.
func (f Field) OmitEmpty() Field {
	f.spec.OmitEmpty = true
	return f
}

// ClearsToNull clears a v3 field with null, where Rancher refuses or keeps its zero.
func (f Field) ClearsToNull() Field {
	f.spec.ClearsToNull = true
	return f
}

// Clearable is Computed for what has an effect of its own while it is set. Taking it out of the
// configuration empties it, or puts back its ServerDefault, if the last apply set it. Otherwise it is kept, as by the incumbent.
func (f Field) Clearable() Field {
	f.spec.Clearable = true
	return f.Computed()
}

// Volatile is for a computed field that any update changes: it is then planned as unknown.
func (f Field) Volatile() Field {
	f.spec.Volatile = true
	return f
}

// Since is the first Rancher with the field, such as "2.14". An older one drops it, which earns a warning.
func (f Field) Since(version string) Field {
	f.spec.Since = version
	return f
}

// Convert gives the field another form on the wire.
func (f Field) Convert(codec Codec) Field {
	f.spec.Codec = &codec
	return f
}

// Equal compares strings by meaning. Another spelling is no change, and the state keeps the user's.
func (f Field) Equal(same func(a, b string) bool) Field {
	f.spec.Equal = same
	return f
}

// Normalise stores a string in a canonical form. Use it only where existing states hold that form, and otherwise Equal.
func (f Field) Normalise(canonical func(string) string) Field {
	f.spec.Normalise = canonical
	return f
}

// KeepWhen plans no change to the field when the test, which sees the enclosing object, passes.
func (f Field) KeepWhen(satisfied func(prior, planned Values) bool) Field {
	f.spec.KeepWhen = satisfied
	return f
}

// Unordered compares a list without regard to order. The user's order is sent.
func (f Field) Unordered() Field {
	f.spec.Unordered = true
	return f
}

// Sorted is Unordered for a list that is sent sorted.
func (f Field) Sorted() Field {
	f.spec.Unordered, f.spec.Sorted = true, true
	return f
}

// First is for a repeatable block that is one object on the wire: the first counts, and more earn a warning.
func (f Field) First() Field {
	f.spec.Shape = ShapeFirst
	return f
}

// Last is First where the last block counts.
func (f Field) Last() Field {
	f.spec.Shape = ShapeLast
	return f
}

// KeyedBy is for blocks that are a map on the wire, under this attribute. Their order does not count.
func (f Field) KeyedBy(attribute string) Field {
	f.spec.Shape, f.spec.Key = ShapeKeyed, attribute
	return f
}

// MatchBy pairs the blocks of a list with Rancher's by this attribute, and not by position.
func (f Field) MatchBy(attribute string) Field {
	f.spec.Key = attribute
	return f
}

// Unique makes two blocks with one key an error, and not just a warning.
func (f Field) Unique() Field {
	f.spec.Once = true
	return f
}

// AsSet makes keyed blocks a set in the schema.
func (f Field) AsSet() Field {
	f.spec.Set = true
	return f
}

// Inline is for a block whose fields stand directly in its parent on the wire.
func (f Field) Inline() Field {
	f.spec.Inline, f.spec.Shared = true, true
	return f
}

// Shared is for a block whose object also holds what the schema does not know: removing the block clears only its own fields.
func (f Field) Shared() Field {
	f.spec.Shared = true
	return f
}

// Always reads a block whenever Rancher has its object, even if all its values are zero.
func (f Field) Always() Field {
	f.spec.Always = true
	return f
}
