package acctest

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/shared/wire"
)

// Listed is one result of a list resource.
type Listed struct {
	Name            string
	Identity, State Values
}

func (p *Provider) identitySchema(typeName string) *tfprotov6.ResourceIdentitySchema {
	p.t.Helper()
	resp, err := p.Server.GetResourceIdentitySchemas(p.Context(), &tfprotov6.GetResourceIdentitySchemasRequest{})
	Must(p.t, err)
	return resp.IdentitySchemas[typeName]
}

func (p *Provider) unpackIdentity(typeName string, identity *tfprotov6.ResourceIdentityData) Values {
	p.t.Helper()
	if identity == nil {
		return nil
	}
	value, err := identity.IdentityData.Unmarshal(p.identitySchema(typeName).ValueType())
	Must(p.t, err)
	return wire.AsObject(fromTerraform(value))
}

// Identity is the resource's identity, or nil.
func (r *Resource) Identity() Values { return r.Provider.unpackIdentity(r.Type, r.identity) }

// TryImportIdentity is TryImport by identity.
func (r *Resource) TryImportIdentity(identity Values) Diagnostics {
	p := r.Provider
	p.t.Helper()
	ty := p.identitySchema(r.Type).ValueType()
	packed, err := tfprotov6.NewDynamicValue(ty, toTerraform(ty, identity))
	Must(p.t, err)
	return r.tryImport(&tfprotov6.ImportResourceStateRequest{TypeName: r.Type, Identity: &tfprotov6.ResourceIdentityData{IdentityData: &packed}})
}

// TryList validates and runs a list block that includes the resources.
func (p *Provider) TryList(typeName string, config Values, limit int64) (results []Listed, diags Diagnostics) {
	p.t.Helper()
	schema := p.Schema.ListResourceSchemas[typeName]
	server, lists := p.Server.(tfprotov6.ListResourceServer)
	if schema == nil || !lists {
		p.t.Fatalf("there is no list resource %s", typeName)
	}
	packed := p.pack(schema, p.complete(schema, config))
	validated, err := server.ValidateListResourceConfig(p.Context(), &tfprotov6.ValidateListResourceConfigRequest{TypeName: typeName, Config: packed})
	Must(p.t, err)
	if diags = validated.Diagnostics; diags.Errors() != "" {
		return nil, diags
	}
	stream, err := server.ListResource(p.Context(), &tfprotov6.ListResourceRequest{TypeName: typeName, Config: packed, IncludeResource: true, Limit: limit})
	Must(p.t, err)
	for result := range stream.Results {
		// Terraform stops here too.
		if diags = append(diags, result.Diagnostics...); diags.Errors() != "" || result.Identity == nil {
			break
		}
		results = append(results, Listed{result.DisplayName, p.unpackIdentity(typeName, result.Identity), p.unpack(p.Schema.ResourceSchemas[typeName], result.Resource)})
	}
	return results, diags
}

// List is TryList for a list that must succeed, with Terraform's default limit.
func (p *Provider) List(typeName string, config Values) []Listed {
	p.t.Helper()
	results, diags := p.TryList(typeName, config, 100)
	p.must(diags)
	return results
}

// Generated is the configuration that Terraform writes for the instance, in which every sensitive value is null.
func (r *Resource) Generated() Values {
	p := r.Provider
	p.t.Helper()
	resp, err := p.Server.GenerateResourceConfig(p.Context(), &tfprotov6.GenerateResourceConfigRequest{TypeName: r.Type, State: r.pack(r.State)})
	Must(p.t, err)
	p.must(resp.Diagnostics)
	config := p.unpack(r.schema(), resp.Config)
	dropSensitive(r.schema().Block, config)
	return config
}

func dropSensitive(block *tfprotov6.SchemaBlock, config Values) {
	for _, a := range block.Attributes {
		if a.Sensitive {
			delete(config, a.Name)
		}
	}
	for _, nested := range block.BlockTypes {
		for _, inner := range config.Objects(nested.TypeName) {
			dropSensitive(nested.Block, inner)
		}
	}
}
