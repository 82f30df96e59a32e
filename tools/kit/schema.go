package kit

import (
	"math"
	"strconv"
	"strings"

	"terraform-provider-rancher2/internal/mapping"
)

// kindOf is the word for the field's type in the framework's names.
func kindOf(f mapping.Field) string {
	if f.Set {
		return "Set"
	}
	return [...]string{
		mapping.KindString: "String", mapping.KindInt: "Int64", mapping.KindFloat: "Float64", mapping.KindBool: "Bool",
		mapping.KindList: "List", mapping.KindMap: "Map", mapping.KindBlock: "List",
	}[f.Kind]
}

// customType is the type of the field's strings, or "" if they need none. fw.OneOf brings its own form.
func customType(f mapping.Field) string {
	if !needsForm(f) || len(f.OneOf) > 0 && f.Form.Name == mapping.CaseBlind().Name {
		return ""
	}
	return "fw." + f.Form.Name
}

// members writes the attributes and blocks of a schema or of a block. The wrapper adds to the attributes.
func (c *code) members(stem string, object mapping.Object, wrapper, firstBlock string) {
	attributes, blocks := code{isData: c.isData}, code{isData: c.isData}
	blocks.WriteString(firstBlock)
	for _, name := range object.Names() {
		if f := object[name]; isBlock(f) {
			blocks.block(stem+upperCamel(name), name, f)
		} else {
			attributes.attribute(stem+upperCamel(name), name, f)
		}
	}
	all := "map[string]schema.Attribute{\n" + attributes.String() + "}"
	if wrapper != "" {
		all = wrapper + "(" + all + ")"
	}
	c.lineIf(attributes.Len() > 0 || wrapper != "", "Attributes: %s,", all)
	c.lineIf(blocks.Len() > 0, "Blocks: map[string]schema.Block{\n%s},", blocks.String())
}

func (c *code) attribute(stem, name string, f mapping.Field) {
	kind, custom := kindOf(f), customType(f)
	members := calls{"Description: " + quoted(f.FullDescription())}
	members.addIf(f.Deprecated != "", "DeprecationMessage: %s", quoted(f.Deprecated))
	members.addIf(f.Kind == mapping.KindString && custom != "", "CustomType: fw.TypeOf[%s]()", custom)
	members.addIf(f.Kind == mapping.KindBlock, "ElementType: fw.ObjectOf[%sModel]()", stem)
	if f.Kind == mapping.KindList || f.Kind == mapping.KindMap {
		members.addIf(custom == "", "ElementType: types.%sType", kindOf(mapping.Field{Kind: f.Elem}))
		members.addIf(custom != "", "ElementType: fw.TypeOf[%s]()", custom)
	}
	members.addIf(f.Required, "Required: true")
	members.addIf(f.Optional, "Optional: true")
	members.addIf(f.Computed || f.Optional && !f.WriteOnly && (!c.isData || f.Default != nil), "Computed: true")
	members.addIf(f.Sensitive, "Sensitive: true")
	members.addIf(f.WriteOnly, "WriteOnly: true")
	members.addIf(f.Default != nil && !f.Required && !c.isData, "Default: %sdefault.Static%s(%#v)",
		strings.ToLower(kind), kind, f.Default)
	c.line("%q: schema.%sAttribute{%s},", name, kind, append(members, c.options(f)...).inBraces())
}

func (c *code) block(stem, name string, f mapping.Field) {
	description := f.FullDescription()
	// The framework's schema has no place for a block's bounds, so the reference would lose them.
	if f.Required {
		description += " Required."
	}
	if f.Single {
		description += " At most 1."
	}
	c.line("%q: schema.ListNestedBlock{\nDescription: %s,", name, quoted(description))
	c.lineIf(f.Deprecated != "", "DeprecationMessage: %s,", quoted(f.Deprecated))
	for _, option := range c.options(f) {
		c.line("%s,", option)
	}
	c.line("NestedObject: schema.NestedBlockObject{")
	c.members(stem, f.Fields, "", "")
	c.line("},\n},")
}

func (c *code) options(f mapping.Field) (members calls) {
	if all := validators(f); len(all) > 0 && f.Settable() {
		members.addIf(true, "Validators: []validator.%s{%s}", kindOf(f), strings.Join(all, ", "))
	}
	if all := modifiers(f); len(all) > 0 && !c.isData {
		members.addIf(true, "PlanModifiers: []planmodifier.%s{%s}", kindOf(f), strings.Join(all, ", "))
	}
	return members
}

func validators(f mapping.Field) (all calls) {
	var rules, allowed, others []string
	for _, rule := range f.Rules {
		rules = append(rules, nameOf(rule))
	}
	for _, value := range f.OneOf {
		allowed = append(allowed, strconv.Quote(value))
	}
	for _, dotted := range f.ConflictsWith {
		others = append(others, `path.MatchRoot("`+strings.ReplaceAll(dotted, ".0.", `").AtListIndex(0).AtName("`)+`")`)
	}
	library := strings.ToLower(kindOf(f)) + "validator."
	all.addIf(len(rules) > 0, "fw.Check(%s)", strings.Join(rules, ", "))
	all.addIf(len(allowed) > 0, "fw.OneOf(%s)", strings.Join(allowed, ", "))
	all.addIf(f.InPlaceOf != "", "fw.InPlaceOf(%q)", f.InPlaceOf)
	all.addIf(f.VersionOptional, "fw.VersionOptional()")
	if bounds := f.Range; bounds != nil {
		all.addIf(bounds[1] < math.MaxInt32, "%sBetween(%d, %d)", library, bounds[0], bounds[1])
		all.addIf(bounds[1] >= math.MaxInt32, "%sAtLeast(%d)", library, bounds[0])
	}
	all.addIf(f.Kind == mapping.KindList, "%sNoNullValues()", library)
	all.addIf(f.Required && f.Kind == mapping.KindBlock, "%sIsRequired()", library)
	all.addIf(f.Single, "%sSizeAtMost(1)", library)
	all.addIf(len(others) > 0, "%sConflictsWith(%s)", library, strings.Join(others, ", "))
	return all
}

func modifiers(f mapping.Field) (all calls) {
	all.addIf(f.Optional && !f.Computed && f.Default == nil && !f.WriteOnly && f.Kind != mapping.KindBlock,
		"fw.PlainOptional()")
	all.addIf(f.Clearable, "fw.Clearable()")
	all.addIf(f.Volatile, "fw.Volatile()")
	all.addIf(f.CreateOnly, "fw.CreateOnly()")
	all.addIf(f.RequiredUnlessWriteOnly, "fw.RequiredUnlessWriteOnly()")
	if f.KeepWhen != nil {
		all.addIf(true, "fw.KeepWhen(%s)", nameOf(f.KeepWhen))
	}
	all.addIf(f.ForceNew, "fw.ForceNew()")
	return all
}
