package fields

import (
	"slices"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
)

// Required refuses a configuration that omits the field.
func (f Field) Required() Field {
	f.Spec.Required, f.Spec.Optional, f.Spec.Computed = true, false, false
	return f
}

// Optional undoes Required, Computed and Clearable. Omitting the field then empties it.
func (f Field) Optional() Field {
	f.Spec.Required, f.Spec.Optional, f.Spec.Computed, f.Spec.Clearable = false, true, false, false
	return f
}

// Computed makes the field optional and computed: omitting it keeps what Rancher has.
func (f Field) Computed() Field {
	f.Spec.Required, f.Spec.Optional, f.Spec.Computed = false, true, true
	return f
}

// ReadOnly makes the field computed only. It is never sent.
func (f Field) ReadOnly() Field {
	f.Spec.Required, f.Spec.Optional, f.Spec.Computed = false, false, true
	return f
}

// ForceNew makes a change replace the resource.
func (f Field) ForceNew() Field {
	f.Spec.ForceNew = true
	return f
}

// Sensitive hides the value in plans, and keeps it out of errors and logs. An argument `x` also gets an `x_wo`.
func (f Field) Sensitive() Field {
	f.Spec.Sensitive = true
	return f
}

// OftenSecret gives a string `x` an `x_wo`. Plans still show `x`.
func (f Field) OftenSecret() Field {
	f.Spec.OftenSecret = true
	return f
}

// Default is the value when the configuration omits the field. The description mentions it.
func (f Field) Default(value any) Field {
	f.Spec.Default = value
	return f
}

// ServerDefault is what Rancher stores when it is sent nothing. An omitted field that has this value is no change.
func (f Field) ServerDefault(value any) Field {
	f.Spec.ServerDefault = value
	return f
}

// Absent is the field's value when Rancher's object lacks the key. Without it, that value is the zero.
func (f Field) Absent(value any) Field {
	f.Spec.Absent = value
	return f
}

// Describe replaces the description.
func (f Field) Describe(description string) Field {
	f.Spec.Description = description
	return f
}

// Deprecated warns whoever sets the field.
func (f Field) Deprecated(advice string) Field {
	f.Spec.Deprecated = advice
	return f
}

// Check validates a string, or each string of a list or a map, at plan time. An empty string always passes.
func (f Field) Check(rules ...check.Rule) Field {
	f.Spec.Rules = slices.Concat(f.Spec.Rules, rules)
	return f
}

// OneOf allows these values in any letter case, and sends them as they are spelt here.
func (f Field) OneOf(values ...string) Field {
	f.Spec.OneOf = values
	return f.As(mapping.CaseBlind())
}

// Between bounds a whole number. Use math.MaxInt32 for no upper bound.
func (f Field) Between(least, most int) Field {
	f.Spec.Range = &[2]int{least, most}
	return f
}

// ConflictsWith refuses the field beside these, given as the SDK's paths.
func (f Field) ConflictsWith(paths ...string) Field {
	f.Spec.ConflictsWith = paths
	return f
}

// Wire is the field's dotted path in its parent on the wire, where that is not the camelCase of its name.
func (f Field) Wire(path string) Field {
	f.Spec.Wire = path
	return f
}

// Local keeps the field in the state alone: the mapper neither sends nor reads it, nor anything in it.
func (f Field) Local() Field {
	f.Spec.Local = true
	return f
}

// Hidden is for a field that Rancher takes and never returns.
func (f Field) Hidden() Field {
	f.Spec.Hidden = true
	return f
}

// OmitEmpty is for a field whose zero Rancher refuses. The zero is never sent, so a v3 field cannot be cleared.
func (f Field) OmitEmpty() Field {
	f.Spec.OmitEmpty = true
	return f
}

// ClearsToNull clears a v3 field with null, where Rancher refuses or keeps its zero.
func (f Field) ClearsToNull() Field {
	f.Spec.ClearsToNull = true
	return f
}

// Clearable is Computed, except that a value that the last apply set is removed when it leaves the configuration.
func (f Field) Clearable() Field {
	f.Spec.Clearable = true
	return f.Computed()
}

// Volatile is for a computed field that any update changes: it is then planned as unknown.
func (f Field) Volatile() Field {
	f.Spec.Volatile = true
	return f
}

// Since is the first Rancher version that has the field, such as "2.14". An older Rancher drops it, with a warning.
func (f Field) Since(version string) Field {
	f.Spec.Since = version
	return f
}

// Needs is Since for an argument that the incumbent lacks: an older Rancher fails the plan.
func (f Field) Needs(version string) Field {
	f.Spec.Strict = true
	return f.Since(version)
}

// As says which spellings mean the same, and how the value is sent. If the field has a form already, only the parts
// that the new form has are replaced. Such a mix has no name, so it blocks a port.
func (f Field) As(form mapping.Form) Field {
	own := &f.Spec.Form
	if own.Tidy == nil && own.Same == nil && own.Stored == nil && own.ToWire == nil {
		*own = form
		return f
	}
	own.Name = ""
	if form.Tidy != nil {
		own.Tidy = form.Tidy
	}
	if form.ToWire != nil {
		own.ToWire, own.FromWire = form.ToWire, form.FromWire
	}
	if form.Same != nil {
		own.Same = form.Same
	}
	if form.Stored != nil {
		own.Stored = form.Stored
	}
	return f
}

// CreateOnly is for a field that Rancher takes at creation and ignores in an update.
func (f Field) CreateOnly() Field {
	f.Spec.CreateOnly = true
	return f
}

// KeepWhen plans no change to the field when the test, which sees the enclosing object, passes.
func (f Field) KeepWhen(satisfied func(prior, planned mapping.Values) bool) Field {
	f.Spec.KeepWhen = satisfied
	return f
}

// Sorted is for a list whose order does not count. It is sent sorted.
func (f Field) Sorted() Field {
	f.Spec.Sorted = true
	return f
}

// One is for a repeatable block that is one object on the wire. The first block counts, and more give a warning.
func (f Field) One() Field {
	f.Spec.Shape = mapping.ShapeOne
	return f
}

// LastCounts lets the last block count where Rancher has room for one only, or for one under each key.
func (f Field) LastCounts() Field {
	f.Spec.LastCounts = true
	return f
}

// KeyedBy is for blocks that are a map on the wire, under this attribute. Their order does not count.
func (f Field) KeyedBy(attribute string) Field {
	f.Spec.Shape, f.Spec.Key = mapping.ShapeKeyed, attribute
	return f
}

// MatchBy pairs the blocks of a list with Rancher's by this attribute, and not by position.
func (f Field) MatchBy(attribute string) Field {
	f.Spec.Key = attribute
	return f
}

// Shared is for a block whose object also holds fields that the schema does not know. Removing the block then clears
// only the block's own fields.
func (f Field) Shared() Field {
	f.Spec.Shared = true
	return f
}

// Always reads a block whenever Rancher has its object, even if all its values are zero.
func (f Field) Always() Field {
	f.Spec.Always = true
	return f
}
