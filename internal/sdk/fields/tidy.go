package fields

import (
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

// Tidy gives the form in which a string, or each string of a list or a map, is
// checked, compared and sent. The state keeps what the user wrote: see Respell.
func (f Field) Tidy(form func(string) string) Field {
	f.spec.Tidy = form
	return f
}

// Trimmed makes the space around a value, such as a file's last newline, count for nothing, except in a
// document or in a map of the user's own data. V3 says that the object is sent to the API that trims even those.
func (o Object) Trimmed(v3 bool) Object {
	out := make(Object, len(o))
	for name, f := range o {
		spec, trim := f.spec, check.TrimSavedLine
		switch sent := v3 && !spec.Local; {
		case spec.Kind == KindBlock:
			f.spec.Fields, trim = spec.Fields.Trimmed(v3), nil
		case !f.settable(), spec.Normalise != nil, spec.WriteOnlyFor != "":
			trim = nil
		case sent && spec.Equal == nil:
			trim = strings.TrimSpace
		case sent, len(f.AllRules()) > 0:
			trim = check.TrimLine
		case spec.Kind == KindMap, spec.Equal != nil:
			trim = nil
		}
		if trim != nil {
			f.spec.Tidy = func(text string) string { return trim(spec.tidy(text)) }
		}
		out[name] = f
	}
	return out
}

func (spec Spec) tidy(text string) string {
	if spec.Tidy == nil {
		return text
	}
	return spec.Tidy(text)
}

// Respell puts back in values the spelling that a plan, a state or a configuration has for them.
func (o Object) Respell(values, written Values) {
	for name, f := range o {
		if value, has := values[name]; has && written[name] != nil {
			values[name] = f.respell(value, written[name])
		}
	}
}

func (f Field) respell(value, written any) any {
	list, writtenList := shared.AsList(value), shared.AsList(written)
	if f.spec.Kind == KindBlock {
		for i, block := range blocks(value) {
			f.spec.Fields.Respell(block, f.counterpart(blocks(written), block, i))
		}
		return value
	}
	for i := range min(len(list), len(writtenList)) {
		list[i] = f.respell(list[i], writtenList[i])
	}
	for key, item := range shared.AsObject(value) {
		shared.AsObject(value)[key] = f.respell(item, shared.AsObject(written)[key])
	}
	if text, isText := written.(string); isText && value == f.spec.tidy(text) {
		return text
	}
	return value
}
