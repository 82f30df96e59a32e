package acctest

import (
	"context"
	"fmt"
	"io"
	"log"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/internal/bridge"
	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/shared/wire"
)

// The SDK writes its debug lines to the standard logger, which only a plugin server redirects.
func init() { log.SetOutput(io.Discard) }

// Diagnostics are those of one or more calls.
type Diagnostics []*tfprotov6.Diagnostic

// Errors is the text of the errors, each after its attribute; empty when there are none.
func (d Diagnostics) Errors() string { return d.text(tfprotov6.DiagnosticSeverityError) }

// Warnings is the text of the warnings; empty when there are none.
func (d Diagnostics) Warnings() string { return d.text(tfprotov6.DiagnosticSeverityWarning) }

func (d Diagnostics) text(severity tfprotov6.DiagnosticSeverity) string {
	var text strings.Builder
	for _, one := range d {
		if one.Severity != severity {
			continue
		}
		if one.Attribute != nil {
			fmt.Fprintf(&text, "%s: ", one.Attribute)
		}
		fmt.Fprintf(&text, "%s: %s\n", one.Summary, one.Detail)
	}
	return text.String()
}

// Provider is the provider as one run of Terraform holds it.
type Provider struct {
	Server tfprotov6.ProviderServer
	Schema *tfprotov6.GetProviderSchemaResponse
	// Context gives the context of each call. Replace it to interrupt calls, or to capture their logs.
	Context func() context.Context
	t       testing.TB
	block   *tfprotov6.DynamicValue
}

// schemas holds the merged schema for each position of the switch, which is all that it depends on.
var schemas sync.Map

// Provider returns a configured provider. The block, if given, is its arguments.
func (r *Rancher) Provider(block ...Values) *Provider {
	r.t.Helper()
	options := bridge.Options{Version: "test", Getenv: func(name string) string { return r.Env[name] }, Dial: r.dialer()}
	p, diags := Serve(r.t, options, append(block, nil)[0])
	if diags.Errors() != "" {
		r.t.Fatal(diags.Errors())
	}
	return p
}

// Configure starts a provider, validates its block and configures it.
func Configure(t testing.TB, env map[string]string, block Values) (*Provider, Diagnostics) {
	t.Helper()
	return Serve(t, bridge.Options{Version: "test", Getenv: func(name string) string { return env[name] }}, block)
}

// Serve is Configure with options of the caller's own.
func Serve(t testing.TB, options bridge.Options, block Values) (*Provider, Diagnostics) {
	t.Helper()
	server, err := bridge.New(t.Context(), options)
	Must(t, err)
	// The SDK keeps a goroutine for each configuration until then.
	t.Cleanup(func() { _, _ = server.StopProvider(withoutCancel(t), &tfprotov6.StopProviderRequest{}) })
	cached, _ := schemas.Load(options.Getenv(catalog.Switch))
	schema, _ := cached.(*tfprotov6.GetProviderSchemaResponse)
	if schema == nil {
		schema, err = server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
		Must(t, err)
	}
	if options.SDKTypes == nil {
		schemas.Store(options.Getenv(catalog.Switch), schema)
	}
	p := &Provider{Server: server, Schema: schema, Context: t.Context, t: t}
	config := p.pack(schema.Provider, p.complete(schema.Provider, block))
	p.block = config
	validated, err := server.ValidateProviderConfig(t.Context(), &tfprotov6.ValidateProviderConfigRequest{Config: config})
	Must(t, err)
	if diags := Diagnostics(validated.Diagnostics); diags.Errors() != "" {
		return p, diags
	}
	configured, err := server.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{Config: config, TerraformVersion: "1.15.5"})
	Must(t, err)
	return p, append(validated.Diagnostics, configured.Diagnostics...)
}

// Forget configures the provider again, which empties its bundle. It stands for a later run, at less cost than a new provider.
func (p *Provider) Forget() {
	p.t.Helper()
	configured, err := p.Server.ConfigureProvider(p.t.Context(), &tfprotov6.ConfigureProviderRequest{Config: p.block, TerraformVersion: "1.15.5"})
	Must(p.t, err)
	p.must(configured.Diagnostics)
}

// TryData validates and reads a data source.
func (p *Provider) TryData(typeName string, config Values) (Values, Diagnostics) {
	p.t.Helper()
	schema := p.Schema.DataSourceSchemas[typeName]
	if schema == nil {
		p.t.Fatalf("there is no data source %s", typeName)
	}
	packed := p.pack(schema, p.complete(schema, config))
	validated, err := p.Server.ValidateDataResourceConfig(p.Context(), &tfprotov6.ValidateDataResourceConfigRequest{TypeName: typeName, Config: packed})
	Must(p.t, err)
	if diags := Diagnostics(validated.Diagnostics); diags.Errors() != "" {
		return nil, diags
	}
	read, err := p.Server.ReadDataSource(p.Context(), &tfprotov6.ReadDataSourceRequest{TypeName: typeName, Config: packed})
	Must(p.t, err)
	return p.unpack(schema, read.State), append(validated.Diagnostics, read.Diagnostics...)
}

// Data is TryData for a read that must succeed.
func (p *Provider) Data(typeName string, config Values) Values {
	p.t.Helper()
	values, diags := p.TryData(typeName, config)
	p.must(diags)
	return values
}

func (p *Provider) must(diags Diagnostics) Diagnostics {
	p.t.Helper()
	if diags.Errors() != "" {
		p.t.Fatal(diags.Errors())
	}
	return diags
}

func (p *Provider) complete(schema *tfprotov6.Schema, config Values) Values {
	p.t.Helper()
	completed, err := complete(schema.Block, config)
	Must(p.t, err)
	return completed
}

func (p *Provider) pack(schema *tfprotov6.Schema, values Values) *tfprotov6.DynamicValue {
	p.t.Helper()
	ty := schema.ValueType()
	packed, err := tfprotov6.NewDynamicValue(ty, toTerraform(ty, values))
	Must(p.t, err)
	return &packed
}

func (p *Provider) unpack(schema *tfprotov6.Schema, packed *tfprotov6.DynamicValue) Values {
	p.t.Helper()
	if packed == nil {
		return nil
	}
	value, err := packed.Unmarshal(schema.ValueType())
	Must(p.t, err)
	return wire.AsObject(fromTerraform(value))
}
