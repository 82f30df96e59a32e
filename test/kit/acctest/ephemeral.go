package acctest

import "github.com/hashicorp/terraform-plugin-go/tfprotov6"

// Ephemeral is an open ephemeral resource.
type Ephemeral struct {
	Result Values

	provider *Provider
	typeName string
	private  []byte
}

// TryOpen validates and opens an ephemeral resource.
func (p *Provider) TryOpen(typeName string, config Values) (*Ephemeral, Diagnostics) {
	p.t.Helper()
	schema := p.Schema.EphemeralResourceSchemas[typeName]
	if schema == nil {
		p.t.Fatalf("there is no ephemeral resource %s", typeName)
	}
	packed := p.pack(schema, p.complete(schema, config))
	validated, err := p.Server.ValidateEphemeralResourceConfig(p.Context(), &tfprotov6.ValidateEphemeralResourceConfigRequest{TypeName: typeName, Config: packed})
	Must(p.t, err)
	if diags := Diagnostics(validated.Diagnostics); diags.Errors() != "" {
		return nil, diags
	}
	opened, err := p.Server.OpenEphemeralResource(p.Context(), &tfprotov6.OpenEphemeralResourceRequest{TypeName: typeName, Config: packed})
	Must(p.t, err)
	return &Ephemeral{p.unpack(schema, opened.Result), p, typeName, opened.Private}, append(validated.Diagnostics, opened.Diagnostics...)
}

// Open is TryOpen for one that must succeed.
func (p *Provider) Open(typeName string, config Values) *Ephemeral {
	p.t.Helper()
	opened, diags := p.TryOpen(typeName, config)
	p.must(diags)
	return opened
}

// TryClose closes the resource.
func (e *Ephemeral) TryClose() Diagnostics {
	p := e.provider
	p.t.Helper()
	closed, err := p.Server.CloseEphemeralResource(p.Context(), &tfprotov6.CloseEphemeralResourceRequest{TypeName: e.typeName, Private: e.private})
	Must(p.t, err)
	return closed.Diagnostics
}

// Close is TryClose for one that must succeed. It returns the warnings.
func (e *Ephemeral) Close() Diagnostics {
	e.provider.t.Helper()
	return e.provider.must(e.TryClose())
}
