package kit

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"terraform-provider-rancher2/internal/sdk/fields"
)

// kindOf is the word for the field's type in the framework's names.
func kindOf(spec fields.Spec) string {
	return [...]string{
		fields.KindString: "String", fields.KindInt: "Int64", fields.KindFloat: "Float64", fields.KindBool: "Bool",
		fields.KindList: "List", fields.KindMap: "Map", fields.KindBlock: "List",
	}[spec.Kind]
}

func settable(spec fields.Spec) bool { return spec.Required || spec.Optional }

// isBlock is false for a computed-only one, which Terraform has always seen as an attribute.
func isBlock(spec fields.Spec) bool { return spec.Kind == fields.KindBlock && settable(spec) }

// members writes the attributes and blocks of a schema or of a block, after the given ones.
func (c *code) members(object fields.Object, nested bool, firstAttribute, firstBlock string) {
	var attributes, blocks code
	attributes.WriteString(firstAttribute)
	blocks.WriteString(firstBlock)
	for _, name := range object.Names() {
		if isBlock(object[name].Spec()) {
			blocks.block(name, object[name])
		} else {
			attributes.attribute(name, object, nested)
		}
	}
	c.lineIf(attributes.Len() > 0, "Attributes: map[string]schema.Attribute{\n%s},", attributes.String())
	c.lineIf(blocks.Len() > 0, "Blocks: map[string]schema.Block{\n%s},", blocks.String())
}

func (c *code) attribute(name string, siblings fields.Object, nested bool) {
	f := siblings[name]
	spec, kind := f.Spec(), kindOf(f.Spec())
	if spec.Metadata && settable(spec) && !spec.Sensitive && len(spec.Rules) == 0 {
		more := c.modifiers(spec, nested)
		c.line("%q: fw.Keys(%s),", name, arguments(strconv.Quote(f.FullDescription()), arguments(more...)))
		return
	}
	c.markIf(spec.Metadata && settable(spec), "Give %s the plan modifier of fw.Keys.", name)
	writeOnly := spec.WriteOnlyFor != ""
	c.line("%q: schema.%sAttribute{", name, kind)
	c.line("Description: %q,", f.FullDescription())
	c.lineIf(spec.Deprecated != "", "DeprecationMessage: %q,", spec.Deprecated)
	c.lineIf(spec.Kind >= fields.KindList, "ElementType: %s,", elementType(spec))
	for _, flag := range []struct {
		name string
		set  bool
	}{
		{"Required", spec.Required}, {"Optional", spec.Optional}, {"Computed", !spec.Required && !writeOnly},
		{"Sensitive", spec.Sensitive}, {"WriteOnly", writeOnly},
	} {
		c.lineIf(flag.set, "%s: true,", flag.name)
	}
	c.lineIf(spec.Default != nil, "Default: %sdefault.Static%s(%s),", strings.ToLower(kind), kind, literal(spec.Default))
	if settable(spec) {
		c.list("Validators", "validator."+kind, c.validators(spec, siblings))
	}
	if !writeOnly {
		c.list("PlanModifiers", "planmodifier."+kind, c.modifiers(spec, nested))
	}
	c.line("},")
}

func elementType(spec fields.Spec) string {
	if spec.Kind != fields.KindBlock {
		return "types.StringType"
	}
	var members code
	for _, name := range spec.Fields.Names() {
		if inner := spec.Fields[name].Spec(); inner.Kind >= fields.KindList {
			members.line("%q: types.%sType{ElemType: %s},", name, kindOf(inner), elementType(inner))
		} else {
			members.line("%q: types.%sType,", name, kindOf(inner))
		}
	}
	return "types.ObjectType{AttrTypes: map[string]attr.Type{\n" + members.String() + "}}"
}

func (c *code) block(name string, f fields.Field) {
	spec, description := f.Spec(), f.FullDescription()
	// The framework's schema has no place for a block's bounds, so the reference would lose them.
	if spec.Required {
		description += " Required."
	}
	if spec.MaxItems > 0 {
		description += fmt.Sprintf(" At most %d.", spec.MaxItems)
	}
	c.line("%q: schema.ListNestedBlock{", name)
	c.line("Description: %q,", description)
	c.lineIf(spec.Deprecated != "", "DeprecationMessage: %q,", spec.Deprecated)
	c.list("Validators", "validator.List", c.validators(spec, nil))
	c.markIf(spec.ForceNew, "Replace the resource when the number of these blocks changes.")
	c.line("NestedObject: schema.NestedBlockObject{")
	c.members(spec.Fields, true, "", "")
	c.line("},\n},")
}

// validators also writes the markers for those that it cannot give.
func (c *code) validators(spec fields.Spec, siblings fields.Object) []string {
	var all calls
	var rules []string
	library := strings.ToLower(kindOf(spec)) + "validator."
	for _, rule := range spec.Rules {
		if name := nameOf(rule); name != "" {
			rules = append(rules, name)
		} else {
			c.markIf(true, "Move the rule in %s to internal/check, and add it here with fw.Check.", whereIs(rule))
		}
	}
	if len(spec.OneOf) > 0 {
		rules = append(rules, fmt.Sprintf("check.OneOf(%s)", literal(spec.OneOf)))
	}
	all.addIf(len(rules) > 0 && spec.Kind == fields.KindString, "fw.Check(%s)", arguments(rules...))
	all.addIf(len(rules) > 0 && spec.Kind != fields.KindString, "%sValueStringsAre(fw.Check(%s))", library, arguments(rules...))
	if bounds := spec.Range; bounds != nil {
		all.addIf(bounds[1] < math.MaxInt32, "%sBetween(%d, %d)", library, bounds[0], bounds[1])
		all.addIf(bounds[1] >= math.MaxInt32, "%sAtLeast(%d)", library, bounds[0])
	}
	all.addIf(spec.Kind == fields.KindList, "%sNoNullValues()", library)
	all.addIf(spec.Required && spec.Kind == fields.KindBlock, "%sIsRequired()", library)
	all.addIf(spec.MinItems > 0, "%sSizeAtLeast(%d)", library, spec.MinItems)
	all.addIf(spec.MaxItems > 0, "%sSizeAtMost(%d)", library, spec.MaxItems)
	all.addIf(spec.Key != "" && spec.Once, "fw.UniqueBy(%q)", spec.Key)
	c.markIf(spec.Key != "" && !spec.Once, "Say what two blocks with one %s do.", spec.Key)
	all.addIf(len(spec.ConflictsWith) > 0, "%sConflictsWith(%s)", library, expressions(spec.ConflictsWith))
	all.addIf(len(spec.AtLeastOneOf) > 0, "%sAtLeastOneOf(%s)", library, expressions(spec.AtLeastOneOf))
	if spec.VersionOf != "" {
		spec = siblings[spec.VersionOf].Spec()
	}
	all.addIf(spec.WriteOnlyFor != "", "%s", options("fw.Twin", map[string]string{
		"Of": strconv.Quote(spec.WriteOnlyFor), "Beside": literal(spec.Beside), "NeedsVersion": literal(spec.NeedsVersion),
	}))
	return all
}

// expressions converts the SDK's paths, such as "a.0.b".
func expressions(paths []string) string {
	var all []string
	for _, dotted := range paths {
		all = append(all, `path.MatchRoot("`+strings.ReplaceAll(dotted, ".0.", `").AtListIndex(0).AtName("`)+`")`)
	}
	return arguments(all...)
}

// modifiers keep a state that the SDK wrote quiet. It also writes the markers for those that it cannot give.
func (c *code) modifiers(spec fields.Spec, nested bool) []string {
	var all calls
	kept := spec.Computed && !spec.Volatile && !spec.Metadata
	all.addIf(kept && !nested, "%splanmodifier.UseStateForUnknown()", strings.ToLower(kindOf(spec)))
	all.addIf(kept && nested, "%splanmodifier.UseNonNullStateForUnknown()", strings.ToLower(kindOf(spec)))
	if !settable(spec) {
		return all
	}
	all.addIf(spec.Optional && !spec.Computed && spec.Default == nil, "fw.Unset()")
	all.addIf(spec.Computed && spec.Kind == fields.KindString, "fw.EmptyKeeps()")
	c.markIf(spec.Clearable, `Let "" empty this when the twin would: see Clearable in internal/sdk.`)
	c.markIf(spec.Sorted, "Sort this list as the twin does: see Sorted in internal/sdk.")
	all.addIf(spec.NeededToCreate, "fw.NeededToCreate()")
	all.addIf(equality(spec) != "", "fw.SameIf(%s)", equality(spec))
	if spec.Equal != nil && nameOf(spec.Equal) == "" {
		c.markIf(true, "Move the comparison in %s to internal/check, and give it to fw.SameIf here and to fw.Read.", whereIs(spec.Equal))
	}
	if spec.KeepWhen != nil {
		name := nameOf(spec.KeepWhen)
		all.addIf(name != "" && !nested, "fw.KeepWhen(%s)", name)
		c.markIf(name == "" || nested, "Move the KeepWhen test in %s to shared/, and add it here with fw.KeepWhen.", whereIs(spec.KeepWhen))
	}
	c.markIf(spec.ServerDefault != nil, "When this is omitted, %v in the state is no change, and clearing it sends that.", spec.ServerDefault)
	all.addIf(spec.ForceNew, "fw.Replace()")
	all.addIf(spec.ForceNewWhile != "", "fw.ReplaceWhile(%q)", spec.ForceNewWhile)
	return all
}

// equality is the field's fw.Equality, or "" when only equal values are.
func equality(spec fields.Spec) string {
	text := ""
	if spec.Equal != nil {
		text = nameOf(spec.Equal)
	} else if len(spec.OneOf) > 0 {
		text = "strings.EqualFold"
	}
	return options("fw.Equality", map[string]string{"Text": text, "AnyOrder": literal(spec.Unordered)})
}
