package kit

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
)

// Port is the framework resource that is written for an SDK one.
type Port struct {
	Type string
	// Area is its package, File the name of its file there, and Constructor the function that makes it.
	Area, File, Constructor string
	Code                    []byte
}

// Generate writes the port of a resource that is declared in the checkout at root.
func Generate(root string, def resource.Definition) (Port, error) {
	if blockers := Blockers(def); len(blockers) > 0 {
		return Port{}, fmt.Errorf("%s cannot be ported without a change that users would see. It is blocked by:\n  - %s", def.Name, strings.Join(blockers, "\n  - "))
	}
	from, err := findSource(root, def)
	if err != nil {
		return Port{}, err
	}
	short := strings.TrimPrefix(def.Name, "rancher2_")
	port := Port{Type: def.Name, Area: from.area, File: short + ".go", Constructor: "New" + upperCamel(short)}
	m := model{stem: cmp.Or(from.function, lowerCamel(short)), fields: def.Fields, more: "ID types.String `tfsdk:\"id\"`\n"}
	if def.Timeouts != (resource.Timeouts{}) {
		m.more += "Timeouts timeouts.Value `tfsdk:\"timeouts\"`\n"
	}
	var inWrite, inRead, c code
	inWrite.markIf(def.Encode != nil, "Do here what Encode does in %s.", from.file)
	inRead.markIf(def.View != nil, "Do here what View does in %s.", from.file)
	m.inWrite, m.inRead = inWrite.String(), inRead.String()

	c.constructor(def, port, m)
	c.schema(def, m)
	c.hooks(def, from, m)
	c.modelType(m)
	if from.store != "" {
		receiver := map[bool]string{true: "m "}[strings.Contains(from.store, "m.")]
		c.line("func (%s%s) Store(clients *shared.Clients) shared.Store {\nreturn %s\n}\n", receiver, m.name(), from.store)
	} else {
		c.line("func (%s) Store(*shared.Clients) shared.Store {", m.name())
		c.markIf(true, "Return the store that %s uses.\nreturn nil\n}\n", from.file)
	}
	c.mapping(m)
	port.Code, err = c.file(from.area)
	return port, err
}

func (c *code) constructor(def resource.Definition, port Port, m model) {
	c.line("type %sResource struct{ fw.Stored[%s] }\n", m.stem, m.name())
	c.line("// %s returns %s.", port.Constructor, def.Name)
	c.line("func %s() resource.Resource {\nreturn &%sResource{fw.Stored[%s]{", port.Constructor, m.stem, m.name())
	c.line("Type: %q,", def.Name)
	if t := def.Timeouts; t != (resource.Timeouts{}) {
		c.line("Timeouts: fw.Timeouts{Create: %s, Update: %s, Delete: %s},", duration(t.Create), duration(t.Update), duration(t.Delete))
	}
	if def.Import != nil {
		parse := ""
		if def.Import.Parse != nil {
			parse = nameOf(def.Import.Parse)
			c.markIf(parse == "", "Move the parser of import ids in %s to shared/, and give it here as Parse.", whereIs(def.Import.Parse))
		}
		c.line("Import: %s,", options("fw.Import", map[string]string{"Form": literal(def.Import.Form), "Parse": parse}))
	}
	var volatile, anyOrder []string
	for _, name := range def.Fields.Names() {
		if spec := def.Fields[name].Spec(); spec.Volatile {
			volatile = append(volatile, literal(name))
		} else if isBlock(spec) && spec.Shape == fields.ShapeKeyed {
			anyOrder = append(anyOrder, literal(name))
		}
	}
	c.list("Volatile", "string", volatile)
	c.list("AnyOrder", "string", anyOrder)
	c.line("}}\n}\n")
}

func duration(d time.Duration) string {
	if d%time.Minute == 0 {
		return fmt.Sprintf("%d * time.Minute", d/time.Minute)
	}
	return fmt.Sprintf("%d * time.Second", d/time.Second)
}

func (c *code) schema(def resource.Definition, m model) {
	ctx, timeouts := "_", ""
	if def.Timeouts != (resource.Timeouts{}) {
		ctx, timeouts = "ctx", `"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),`+"\n"
	}
	c.line("func (*%sResource) Schema(%s context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {", m.stem, ctx)
	c.line("resp.Schema = schema.Schema{\nDescription: %q,", def.Description)
	c.lineIf(def.Deprecated != "", "DeprecationMessage: %q,", def.Deprecated)
	c.lineIf(def.SchemaVersion > 0, "Version: %d,", def.SchemaVersion)
	c.members(def.Fields, false, `"id": fw.ID(),`+"\n", timeouts)
	c.line("}\n}\n")
}

// hooks marks the behaviour that is code in the declaration, with the method that takes its place.
func (c *code) hooks(def resource.Definition, from source, m model) {
	for _, hook := range []struct {
		present      bool
		name, method string
	}{
		{def.Validate != nil, "Validate", "ValidateConfig"}, {def.Plan != nil, "Plan", "ModifyPlan"}, {def.PlanDestroy != nil, "PlanDestroy", "ModifyPlan"},
		{def.Create != nil, "Create", "Create"}, {def.Read != nil, "Read", "Read"}, {def.Update != nil, "Update", "Update"},
		{def.Delete != nil, "Delete", "Delete"}, {def.Decode != nil, "Decode", "Read"}, {def.SchemaVersion > 0, "Upgraders", "UpgradeState"},
	} {
		c.markIf(hook.present, "Give %sResource the method %s, to do what %s does in %s.\n", m.stem, hook.method, hook.name, from.file)
	}
}
