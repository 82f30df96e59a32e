package fields

import "strings"

// Trimmed is for an object of the v3 API, which trims every string that it is
// sent: space around a value, such as a file's last newline, is then no change.
func (o Object) Trimmed() Object {
	out := make(Object, len(o))
	for name, f := range o {
		switch spec := &f.spec; {
		case spec.Local, spec.Metadata:
		case spec.Kind == KindBlock:
			spec.Fields = spec.Fields.Trimmed()
		case spec.Equal == nil && spec.Normalise == nil && len(spec.OneOf) == 0:
			spec.Equal = func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
		}
		out[name] = f
	}
	return out
}
