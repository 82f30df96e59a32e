package kit

import (
	"fmt"
	"strings"

	"terraform-provider-rancher2/internal/mapping"
)

// model writes the model of a type or of a block, and then those of its blocks. Inside a computed list the schema says nothing.
func (c *code) model(stem string, object mapping.Object, first string, inResult bool) {
	c.line("type %sModel struct {", stem)
	c.WriteString(first)
	for _, name := range object.Names() {
		f := object[name]
		goType := "types." + kindOf(f)
		switch {
		case f.Kind == mapping.KindBlock:
			goType = "[]" + stem + upperCamel(name) + "Model"
		case f.Kind == mapping.KindString && customType(f) != "":
			goType = customType(f)
		}
		tags := calls{fmt.Sprintf("tfsdk:%q", name)}
		tags.addIf(wireTag(name, f, inResult) != "", "wire:%q", wireTag(name, f, inResult))
		tags.addIf(c.isData && f.Default != nil, "fallback:%q", fmt.Sprint(f.Default))
		c.line("%s %s `%s`", upperCamel(name), goType, strings.Join(tags, " "))
	}
	c.line("}\n")
	for _, name := range object.Names() {
		if f := object[name]; f.Kind == mapping.KindBlock {
			c.model(stem+upperCamel(name), f.Fields, "", inResult || !f.Settable())
		}
	}
}

func wireTag(name string, f mapping.Field, inResult bool) string {
	tag := calls{f.Wire}
	if f.Wire == (mapping.Field{}).WirePath(name) {
		tag[0] = ""
	}
	// The keys that Rancher has join those in the state, so they keep their path.
	if f.Local && !f.Metadata {
		tag[0] = "-"
	}
	tag.addIf(f.Metadata, "keys")
	tag.addIf(f.Local && f.Metadata, "local")
	tag.addIf(f.Hidden, "hidden")
	tag.addIf(f.Shape == mapping.ShapeOne, "one")
	tag.addIf(f.Shape == mapping.ShapeKeyed, "key=%s", f.Key)
	tag.addIf(f.Shape == mapping.ShapeList && f.Key != "", "match=%s", f.Key)
	tag.addIf(f.Always, "always")
	tag.addIf(f.Absent != nil, "absent=%v", f.Absent)
	tag.addIf(f.Sensitive && inResult, "sensitive")
	if f.Settable() {
		tag.addIf(f.Shared, "shared")
		tag.addIf(f.Sorted, "sorted")
		tag.addIf(f.OmitEmpty, "omitempty")
		tag.addIf(f.ClearsToNull, "null")
		tag.addIf(f.ServerDefault != nil, "default=%v", f.ServerDefault)
		tag.addIf(f.Since != "", "since=%s", f.Since)
	}
	return strings.Join(tag, ",")
}
