package kit

import (
	"fmt"
	"strings"
	"time"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
)

// Port is the framework type that is written for an SDK one.
type Port struct {
	Subject
	// File is the name of its file in its area, and Constructor the function that makes it.
	File, Constructor string
	Code              []byte
}

// Generate writes the port of a type that is declared in the checkout at root.
func (s Subject) Generate(root string) (port Port, err error) {
	if blockers := s.Blockers(root); len(blockers) > 0 {
		return Port{}, fmt.Errorf("%s cannot be ported without a change that users would see. "+
			"It is blocked by:\n  - %s", s.Entry(), strings.Join(blockers, "\n  - "))
	}
	port = Port{Subject: s, File: s.short() + ".go", Constructor: "New" + upperCamel(s.short())}
	c, stem, receiver := code{isData: s.IsData}, lowerCamel(s.short()), "Resource"
	base, library, result := "Stored", "resource", "resource.Resource"
	if s.IsData {
		port.File, port.Constructor, stem, receiver = s.short()+"_lookup.go", port.Constructor+"Lookup", stem+
			"Lookup", ""
		base, library, result = "Lookup", "datasource", "datasource.DataSource"
	}
	receiver, base = stem+receiver, fmt.Sprintf("fw.%s[%sModel]", base, stem)
	members := calls{fmt.Sprintf("Type: %q", s.Name), fmt.Sprintf("Behaviour: behaviour.%s()", upperCamel(s.short()))}
	members.addIf(s.Timeouts != lifecycle.Timeouts{}, "Timeouts: %s", timeouts(s.Timeouts))
	members.addIf(len(s.FindBy) > 0, "FindBy: %#v", s.FindBy)
	c.line("type %s struct{ %s }\n", receiver, base)
	c.line("// %s returns %s%s.", port.Constructor, map[bool]string{true: "the data source "}[s.IsData], s.Name)
	c.line("func %s() %s {\nreturn &%s{%s{%s}}\n}\n", port.Constructor, result, receiver, base, members.inBraces())

	attributes, wrapper, embedded := s.commonPart()
	ctx, block := "_", ""
	if s.Timeouts != (lifecycle.Timeouts{}) {
		ctx, block = "ctx", `"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),`+
			"\n"
		embedded += "\nTimeouts timeouts.Value `tfsdk:\"timeouts\"`"
	}
	c.line("func (*%s) Schema(%s context.Context, _ %s.SchemaRequest, resp *%[3]s.SchemaResponse) {",
		receiver, ctx, library)
	c.line("resp.Schema = schema.Schema{\nDescription: %s,", quoted(s.Description))
	c.lineIf(s.Deprecated != "", "DeprecationMessage: %s,", quoted(s.Deprecated))
	c.members(stem, attributes, wrapper, block)
	c.line("}\n}\n")
	c.model(stem, attributes, embedded+"\n", false)
	port.Code, err = c.file(s.Area)
	return port, err
}

// commonPart splits off `id`, `labels` and `annotations` where fw has a helper for them. It returns the attributes that
// the port must spell out, the function that adds the others to its schema, and the others' part of its model.
func (s Subject) commonPart() (attributes mapping.Object, wrapper, embedded string) {
	const id = "ID types.String `tfsdk:\"id\"`"
	if s.IsData {
		return s.Fields, "fw.WithLookupID", id
	}
	for prefix, model := range map[string]string{"": "fw.Metadata", "metadata.": "fw.KubernetesMetadata"} {
		usual := func(name, title string) bool {
			f := s.Fields[name]
			return f.WirePath(name) == prefix+name && f.FullDescription() == mapping.Keys(title).FullDescription() &&
				f.KeepWhen == nil
		}
		if usual("labels", "Labels") && usual("annotations", "Annotations") {
			return s.Fields.Without("labels", "annotations"), "fw.WithPortedMetadata", model
		}
	}
	return s.Fields, "fw.WithID", id
}

func timeouts(t lifecycle.Timeouts) string {
	if n := t.Create / time.Minute; t == lifecycle.Minutes(n) {
		return fmt.Sprintf("lifecycle.Minutes(%d)", n)
	}
	return fmt.Sprintf("lifecycle.Timeouts{Create: %d * time.Second, Update: %d * time.Second, Delete: "+
		"%d * time.Second}", t.Create/time.Second, t.Update/time.Second, t.Delete/time.Second)
}
