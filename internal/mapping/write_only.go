package mapping

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/wire"
)

// The name of a write-only form ends in writeOnlySuffix. The name of its version adds versionSuffix to that.
const (
	writeOnlySuffix = "_wo"
	versionSuffix   = "_version"
)

// VersionOf returns the name of the version of an argument's write-only form: "x_wo_version" for "x".
func VersionOf(name string) string { return name + writeOnlySuffix + versionSuffix }

// WithWriteOnlyForms gives a write-only form to each argument that is Sensitive or OftenSecret and has none yet.
// It skips the arguments in a computed block or a set, where Terraform allows no write-only attribute.
func (o Object) WithWriteOnlyForms() Object {
	out := maps.Clone(o)
	for name, f := range o {
		switch _, has := o[name+writeOnlySuffix]; {
		case f.Kind == KindBlock && !f.Computed && !f.Set:
			f.Fields = f.Fields.WithWriteOnlyForms()
			out[name] = f
		case (f.Sensitive || f.OftenSecret) && f.Settable() && !f.WriteOnly && !has:
			maps.Copy(out, WriteOnly{For: name, Kind: f.Kind}.Fields())
			if f.Required {
				f.Required, f.Optional, f.RequiredUnlessWriteOnly = false, true, true
				f.Description += fmt.Sprintf(" This or `%s` is required.", name+writeOnlySuffix)
				out[name] = f
			}
		}
	}
	return out
}

// WriteOnly declares the write-only form of an argument `x`: the string `x_wo`, and the number `x_wo_version`, whose
// change is the sign to send the string again. It is the one declaration for both halves, which take it in
// fields.Object.WithWriteOnly and fw.WithWriteOnly. See "Write-only forms" in the package's comment.
type WriteOnly struct {
	// For is the path of the argument: "x", or "<block>.0.x" from beside a single block.
	For string
	// Kind is that of the argument: a string, or a map, which `x_wo` gives as JSON.
	Kind Kind
	// Beside lets a configuration have both `x` and `x_wo`. The value then stays in `x_wo`, where the type's behaviour
	// finds it in the planned values of every create and update. Rules check it.
	Beside bool
	Rules  []check.Rule
	// VersionOptional lets a configuration omit the version. The value is then sent only at creation.
	VersionOptional bool
	// Description and VersionDescription replace the usual descriptions.
	Description, VersionDescription string
}

// Fields returns `x_wo` and `x_wo_version`.
func (w WriteOnly) Fields() Object {
	name := w.For[strings.LastIndexByte(w.For, '.')+1:] + writeOnlySuffix
	version := name + versionSuffix
	usual := fmt.Sprintf("Write-only form of `%s`", readable(w.For))
	if w.Kind == KindMap {
		usual += ", as a JSON object such as `jsonencode({ key = var.value })`"
	}
	value := Field{
		Description: cmp.Or(w.Description, fmt.Sprintf("%s. It needs `%s`.", usual, version)),
		Optional:    true, Sensitive: true, Local: true, WriteOnly: true,
		VersionOptional: w.VersionOptional, Rules: w.Rules,
	}
	if !w.Beside {
		value.InPlaceOf = w.For
	}
	usual = fmt.Sprintf("Set it to 1 beside `%s`, and raise it to have a new value sent. 0 is the same as none.", name)
	// 0 is allowed because OpenTofu writes out the zero of an imported block.
	return Object{name: value, version: {
		Description: cmp.Or(w.VersionDescription, usual),
		Kind:        KindInt, Optional: true, Local: true, Range: &[2]int{0, math.MaxInt32},
	}}
}

// UsesWriteOnly reports whether the argument at a path is given in its write-only form. In a state, only the
// version shows that.
func (v Values) UsesWriteOnly(path string) bool {
	return v.Get(path+writeOnlySuffix) != nil || v.Int(VersionOf(path)) != 0
}

func readable(path string) string { return strings.ReplaceAll(path, ".0.", ".") }

// ofWriteOnly reports whether a field is a write-only form or its version. Only a configuration can give those.
func (o Object) ofWriteOnly(name string) bool {
	return o[strings.TrimSuffix(name, versionSuffix)].WriteOnly
}

// writeOnlyUse is one occurrence of a write-only field: in the values of a resource or a block, and in the matching
// values of another state or configuration, which are called from.
type writeOnlyUse struct {
	// name is the write-only field's name, and path leads from there to its original.
	name, path string
	original   Field
	// versionOptional is that of the write-only field.
	versionOptional bool
	values, from    Values
}

// eachWriteOnly visits each write-only field that has an original, including those in blocks. From may be nil.
func (o Object) eachWriteOnly(values, from Values, visit func(writeOnlyUse)) {
	for name, f := range o {
		if f.InPlaceOf != "" && values != nil {
			visit(writeOnlyUse{name, f.InPlaceOf, o.at(f.InPlaceOf), f.VersionOptional, values, from})
		}
		if f.Kind == KindBlock && !f.Computed {
			for i, block := range blocks(values[name]) {
				f.Fields.eachWriteOnly(block, f.Counterpart(blocks(from[name]), block, i), visit)
			}
		}
	}
}

func (o Object) at(path string) Field {
	if block, rest, nested := strings.Cut(path, ".0."); nested {
		return o[block].Fields.at(rest)
	}
	return o[path]
}

// holder returns the block in which a path ends, which may be nil, and the path's last name.
func holder(values Values, path string) (Values, string) {
	if i := strings.LastIndexByte(path, '.'); i >= 0 {
		return values.Object(path[:i]), path[i+1:]
	}
	return values, path
}

func (s writeOnlyUse) put(value any) {
	if in, name := holder(s.values, s.path); in != nil {
		in[name] = value
	}
}

// asOriginal is the value that the original would have for the text of its write-only form.
func (f Field) asOriginal(given any) (any, error) {
	text, known := given.(string)
	if !known || f.Kind != KindMap {
		return f.value(given), nil
	}
	entries, err := check.ParseStringMap(text)
	return f.value(Values{"map": entries}.Clone()["map"]), err
}

// Supply copies each write-only value of the configuration to its original in the values, so that code that sends a
// secret needs no case for the write-only form. The values may be the configuration itself.
func (o Object) Supply(values, config Values) {
	o.eachWriteOnly(values, config, func(s writeOnlyUse) {
		if given := s.from[s.name]; given != nil {
			value, _ := s.original.asOriginal(given) // CheckShape has seen it.
			s.put(value)
		}
	})
}

// Recall gives each original a prior value for its write-only form, which no state holds. While the version stays, that
// is the configured value, so there is no change. Otherwise it is Unknown, which is a change. Recall returns the fields
// to compare by, in which a version is no change of its own.
func (o Object) Recall(prior, config Values) Object {
	inUse := false
	o.eachWriteOnly(config, nil, func(s writeOnlyUse) { inUse = inUse || s.values[s.name] != nil })
	o.eachWriteOnly(prior, config, func(s writeOnlyUse) {
		had, has := s.values.Int(s.name+versionSuffix), s.from.Int(s.name+versionSuffix)
		// With no version to go by, a value counts as sent, unless it takes over from a stored one.
		unversioned := s.versionOptional && has == 0 && s.from[s.name] != nil && wire.IsZero(s.values.Get(s.path))
		if had == 0 && !unversioned {
			return
		}
		inUse = true
		if had != has && !unversioned {
			s.put(Unknown{})
			return
		}
		value, _ := s.original.asOriginal(s.from[s.name])
		// A value that is not known yet equals nothing, so a mark of no change stands in for it.
		if value == (Unknown{}) {
			value = unchanged{}
		}
		s.put(value)
	})
	if !inUse {
		return o
	}
	return o.withoutVersions()
}

// unchanged is the prior value of an original whose write-only value is unknown and whose version has not changed.
type unchanged struct{}

func (o Object) withoutVersions() Object {
	out := maps.Clone(o)
	for name, f := range o {
		if versioned, isVersion := strings.CutSuffix(name, versionSuffix); isVersion && o[versioned].InPlaceOf != "" {
			f.KeepWhen = func(_, _ Values) bool { return true }
		} else if f.Kind == KindBlock && !f.Computed {
			f.Fields = f.Fields.withoutVersions()
		}
		out[name] = f
	}
	return out
}

// Conceal empties, in values that are about to be stored, each original whose write-only form is in use. The
// configuration says so if there is one. Otherwise the version does: that of the values, or else that of the state.
func (o Object) Conceal(values, state, config Values) {
	o.eachWriteOnly(values, config, func(s writeOnlyUse) {
		if s.from[s.name] != nil {
			s.empty()
		}
	})
	o.eachWriteOnly(values, state, func(s writeOnlyUse) {
		version, has := s.values[s.name+versionSuffix]
		if !has {
			version = s.from[s.name+versionSuffix]
		}
		if s.values[s.name] != nil {
			s.values[s.name] = nil
		}
		if !wire.IsZero(version) {
			s.empty()
		}
	})
}

// empty gives the original the value that it has when it is omitted.
func (s writeOnlyUse) empty() {
	if s.original.Default != nil {
		s.put(s.original.Default)
		return
	}
	s.put(s.original.zero())
}

// OmitUnchangedSecrets removes from an update the Hidden values that the update does not change. It is for an object
// that keeps the fields that an update omits.
func (o Object) OmitUnchangedSecrets(body wire.Object, prior, planned Values) {
	for name, f := range o {
		switch {
		case f.Hidden && !o.Changed(name, prior, planned):
			body.Delete(f.WirePath(name))
		case f.Kind == KindBlock && f.Single && prior.Object(name+".0") != nil:
			f.Fields.OmitUnchangedSecrets(body.Object(f.WirePath(name)), prior.Object(name+".0"),
				planned.Object(name+".0"))
		}
	}
}

// checkWriteOnly says what is wrong with a write-only field or a version that is set. It returns "" if nothing is.
func (o Object) checkWriteOnly(name string, config Values) string {
	versioned, isVersion := strings.CutSuffix(name, versionSuffix)
	if isVersion && o[versioned].WriteOnly && config[versioned] == nil && config[name] != 0 {
		return fmt.Sprintf("%s has no effect without %s: set both, or neither.", name, versioned)
	}
	f := o[name]
	if !f.WriteOnly {
		return ""
	}
	path := f.InPlaceOf
	in, last := holder(config, path)
	block, _, _ := strings.Cut(path, ".")
	switch {
	case in == nil && config[block] != Unknown{}:
		return fmt.Sprintf("%s stands for a part of %s, so that block is needed too. It may be empty.", name, block)
	case !wire.IsZero(in[last]) && in[last] != Unknown{}:
		return fmt.Sprintf("Set %s or %s, and not both.", readable(path), name)
	case wire.IsZero(config[name+versionSuffix]) && !f.VersionOptional:
		return fmt.Sprintf("Terraform cannot see %s change. Set %s to 1, and raise it with each new value.",
			name, name+versionSuffix)
	case path == "":
		return ""
	}
	value, err := o.at(path).asOriginal(config[name])
	if err == nil {
		err = o.at(path).validate(value)
	}
	if err != nil {
		return o.invalid(name, config, err).Detail
	}
	return ""
}

// checkRequired finds the required fields that are given in neither form.
func (o Object) checkRequired(config Values, prefix string) (all Problems) {
	for _, name := range o.Names() {
		f := o[name]
		if f.RequiredUnlessWriteOnly && config[name] == nil && config[name+writeOnlySuffix] == nil {
			all = append(all, Problem{
				Path: prefix + name, Summary: "Missing required argument",
				Detail: fmt.Sprintf("One of %s and %s must be specified.", name, name+writeOnlySuffix),
			})
		}
		for i, block := range blocks(config[name]) {
			all = append(all, f.Fields.checkRequired(block, fmt.Sprint(prefix, name, ".", i, "."))...)
		}
	}
	return all
}
