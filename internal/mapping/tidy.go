package mapping

import (
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/wire"
)

// Trimmed returns the object with forms in which the space around a value, such as a file's last newline, does not
// count. That space still counts in a document and in a map of the user's own data, unless v3 is set: the v3 API trims
// every string that it is sent.
func (o Object) Trimmed(v3 bool) Object {
	out := make(Object, len(o))
	for name, f := range o {
		form, trim := f.Form, check.TrimSavedLine
		switch sent := v3 && !f.Local; {
		case f.Kind == KindBlock:
			f.Fields, trim = f.Fields.Trimmed(v3), nil
		case !f.Settable(), form.Stored != nil, f.WriteOnly:
			trim = nil
		case sent && form.Same == nil:
			trim = strings.TrimSpace
		case sent, len(f.AllRules()) > 0:
			trim = check.TrimLine
		case f.Kind == KindMap, form.Same != nil:
			trim = nil
		}
		if trim != nil {
			f.Form.Tidy = func(text string) string { return trim(form.Tidied(text)) }
		}
		out[name] = f
	}
	return out
}

// Respell gives each of the values the spelling that it has in a plan, a state or a configuration.
func (o Object) Respell(values, written Values) {
	for name, f := range o {
		if value, has := values[name]; has && written[name] != nil {
			values[name] = f.respell(value, written[name])
		}
	}
}

func (f Field) respell(value, written any) any {
	list, writtenList := wire.AsList(value), wire.AsList(written)
	if f.Kind == KindBlock {
		for i, block := range blocks(value) {
			f.Fields.Respell(block, f.Counterpart(blocks(written), block, i))
		}
		return value
	}
	for i := range min(len(list), len(writtenList)) {
		list[i] = f.respell(list[i], writtenList[i])
	}
	for key, item := range wire.AsObject(value) {
		wire.AsObject(value)[key] = f.respell(item, wire.AsObject(written)[key])
	}
	if text, isText := written.(string); isText && value == f.Form.Tidied(text) {
		return text
	}
	return value
}
