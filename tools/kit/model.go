package kit

import (
	"fmt"
	"strings"

	"terraform-provider-rancher2/internal/mapping"
)

// model writes the model of a type or of a block, and then the models of its blocks. InResult is set inside a computed
// list, for whose members the schema has only types.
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
		tags.addIf(c.isData && f.Default != nil, "default:%q", fmt.Sprint(f.Default))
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
	// Only labels and annotations are read although they are Local, so only they keep their path.
	if f.Local && !f.Metadata {
		tag[0] = ""
	}
	tag.addIf(f.Metadata, "Metadata")
	tag.addIf(f.Local, "Local")
	tag.addIf(f.Hidden, "Hidden")
	tag.addIf(f.Shape == mapping.ShapeOne, "One")
	tag.addIf(f.Shape == mapping.ShapeKeyed, "KeyedBy=%s", f.Key)
	tag.addIf(f.Shape == mapping.ShapeList && f.Key != "", "MatchBy=%s", f.Key)
	tag.addIf(f.Always, "Always")
	tag.addIf(f.EmptyCounts, "EmptyCounts")
	tag.addIf(f.Absent != nil, "Absent=%v", f.Absent)
	// No schema can say this of a block, or of an attribute in a computed list.
	tag.addIf(f.Sensitive && (inResult || isBlock(f)), "Sensitive")
	if f.Settable() {
		tag.addIf(f.Shared, "Shared")
		tag.addIf(f.Sorted, "Sorted")
		tag.addIf(f.LastCounts, "LastCounts")
		tag.addIf(f.OmitEmpty, "OmitEmpty")
		tag.addIf(f.ClearsToNull, "ClearsToNull")
		tag.addIf(f.ServerDefault != nil, "ServerDefault=%v", f.ServerDefault)
		tag.addIf(f.Since != "" && !f.Strict, "Since=%s", f.Since)
		tag.addIf(f.Strict, "Needs=%s", f.Since)
	}
	return strings.Join(tag, ",")
}
