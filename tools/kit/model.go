package kit

import (
	"fmt"
	"strconv"
	"strings"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// model is the typed model of a resource or of a block.
type model struct {
	// stem is its name without "Model".
	stem   string
	fields fields.Object
	// key is the attribute under which a keyed block stands on the wire.
	key string
	// more is the fields that no declaration gives, and inWrite and inRead the markers for hooks.
	more, inWrite, inRead string
}

func (m model) name() string { return m.stem + "Model" }

func (m model) inner(name string) model {
	spec := m.fields[name].Spec()
	inner := model{stem: m.stem + upperCamel(name), fields: spec.Fields}
	if spec.Shape == fields.ShapeKeyed {
		inner.key = spec.Key
	}
	return inner
}

func (c *code) modelType(m model) {
	c.line("type %s struct {", m.name())
	c.WriteString(m.more)
	for _, name := range m.fields.Names() {
		goType := "types." + kindOf(m.fields[name].Spec())
		if isBlock(m.fields[name].Spec()) {
			goType = "[]" + m.inner(name).name()
		}
		c.line("%s %s `tfsdk:%q`", upperCamel(name), goType, name)
	}
	c.line("}\n")
}

// mapping writes both directions, and then the models of the blocks.
func (c *code) mapping(m model) {
	var write, read code
	usesPrior := false
	for _, name := range m.fields.Names() {
		f := m.fields[name]
		if why := unmapped(f.Spec()); why != "" && name != m.key {
			write.markIf(settable(f.Spec()) && !f.Spec().Local, "Write %s at %q: %s.", name, f.WirePath(name), why)
			read.markIf(true, "Read %s from %q: %s.", name, f.WirePath(name), why)
		} else if f.Spec().Local {
			read.lineIf(f.Spec().Metadata, "fw.AddKeys(&m.%s, object.Get(%q))", upperCamel(name), f.WirePath(name))
		} else if name != m.key {
			usesPrior = usesPrior || settable(f.Spec())
			write.writeField(name, f)
			read.readField(name, f)
		}
	}
	if usesPrior {
		c.line("func (m %[1]s) Write(w fw.Writer, prior %[1]s) {\n%s%s}\n", m.name(), write.String(), m.inWrite)
	} else {
		c.line("func (%[1]s) Write(fw.Writer, %[1]s) {%s}\n", m.name(), onOwnLines(write.String()+m.inWrite))
	}
	parameter := map[bool]string{true: "object "}[strings.Contains(read.String(), "object.Get(")]
	c.line("func (m %[1]s) Read(%sshared.Object) %[1]s {\n%[3]s%sreturn m\n}\n", m.name(), parameter, m.inRead, read.String())
	if m.key != "" {
		field := upperCamel(m.key)
		c.line("func (m %s) Key() string { return m.%s.ValueString() }\n", m.name(), field)
		c.line("func (m %[1]s) WithKey(key string) %[1]s {\nm.%s = types.StringValue(key)\nreturn m\n}\n", m.name(), field)
	}
	for _, name := range m.fields.Names() {
		if isBlock(m.fields[name].Spec()) {
			c.modelType(m.inner(name))
			c.mapping(m.inner(name))
		}
	}
}

func onOwnLines(body string) string {
	if body == "" {
		return ""
	}
	return "\n" + body
}

// unmapped says why a person must map a field, or returns "".
func unmapped(spec fields.Spec) string {
	switch {
	case spec.Local:
		return ""
	case spec.Codec != nil && spec.Codec.ToWire != nil:
		return "its form on the wire comes from the codec in " + whereIs(spec.Codec.ToWire)
	case spec.Codec != nil:
		return "its form on the wire comes from the codec in " + whereIs(spec.Codec.FromWire)
	case spec.Tidy != nil:
		return "it is compared and sent in the form given by " + whereIs(spec.Tidy)
	case spec.Kind != fields.KindBlock:
		return ""
	case !settable(spec):
		return "it is a computed list of objects"
	case spec.Inline:
		return "its fields stand directly in its parent"
	case spec.Always:
		return "the block is read even when it is empty"
	case spec.Shape != fields.ShapeKeyed && (spec.Shape == fields.ShapeList || spec.MaxItems != 1):
		return "it is a repeated block without a key"
	}
	return ""
}

func (c *code) writeField(name string, f fields.Field) {
	spec := f.Spec()
	operands := fmt.Sprintf("%q, prior.%[2]s, m.%[2]s", f.WirePath(name), upperCamel(name))
	wire := map[string]string{"OmitEmpty": literal(spec.OmitEmpty), "ClearsToNull": literal(spec.ClearsToNull)}
	c.markIf(spec.Since != "", "Warn when a Rancher older than %s drops %s.", spec.Since, name)
	switch {
	case !settable(spec):
	case spec.Metadata:
		c.line("w.Keys(%s)", operands)
	case spec.Kind == fields.KindBlock && spec.Shape == fields.ShapeKeyed:
		c.line("fw.WriteKeyed(w, %s)", operands)
	case spec.Kind == fields.KindBlock:
		wire["ClearsToNull"], wire["Shared"] = literal(!spec.Shared), literal(spec.Shared)
		c.line("fw.WriteOne(w, %s)", arguments(operands, options("fw.Wire", wire)))
	default:
		isText := spec.Kind == fields.KindString
		wire["Hidden"], wire["HasDefault"] = literal(spec.Hidden), literal(isText && !shared.IsZero(spec.Default))
		if len(spec.OneOf) > 0 {
			wire["OneOf"] = literal(spec.OneOf)
		}
		c.line("w.Set(%s)", arguments(operands, options("fw.Wire", wire)))
	}
}

func (c *code) readField(name string, f fields.Field) {
	spec, field, wire := f.Spec(), "m."+upperCamel(name), "object.Get("+strconv.Quote(f.WirePath(name))+")"
	if spec.Absent != nil {
		wire = fmt.Sprintf("cmp.Or[any](%s, %s)", wire, literal(spec.Absent))
	}
	switch {
	case spec.Hidden:
		c.lineIf(!settable(spec), "fw.ReadIfPresent(&%s, %s)", field, wire)
	case spec.Kind == fields.KindBlock && spec.Shape == fields.ShapeKeyed:
		c.line("%[1]s = fw.ReadKeyed(%[1]s, %s)", field, wire)
	case spec.Kind == fields.KindBlock:
		c.line("%[1]s = fw.ReadOne(%[1]s, %s)", field, wire)
	default:
		c.line("fw.Read(&%s, %s)", field, arguments(wire, equality(spec)))
	}
}
