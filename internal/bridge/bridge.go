// Package bridge joins the two halves of the provider in one server, over one client bundle.
package bridge

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"

	"terraform-provider-rancher2/framework"
	"terraform-provider-rancher2/internal/identities"
	"terraform-provider-rancher2/internal/ledger"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/legacy"
	"terraform-provider-rancher2/shared"
)

// Address is the name under which the provider answers.
const Address = "registry.terraform.io/rancher/rancher2"

// Options configure a server.
type Options struct {
	Version string
	// Getenv stands for os.Getenv, so that tests can run in parallel.
	Getenv func(string) string
	// SDKTypes stands for legacy.Types, so that a test can serve a twin that is wrong.
	SDKTypes func() resource.Area
	// Dial stands for the network, so that a test can run on a virtual clock.
	Dial shared.Dialer
}

// halves builds both over one bundle. Each serves what the ledger gives it.
func halves(options Options) (provider.Provider, tfprotov5.ProviderServer) {
	// The framework half reports a fault in the switch.
	twins, _ := ledger.Twins(options.Getenv)
	ported := ledger.Types(ledger.Ported)
	if options.SDKTypes == nil {
		options.SDKTypes = legacy.Types
	}
	types := options.SDKTypes()
	types.Resources = slices.DeleteFunc(types.Resources, func(def resource.Definition) bool {
		return slices.Contains(ported, def.Name) && !slices.Contains(twins, def.Name)
	})
	clients := shared.NewOver(options.Dial)
	return framework.New(framework.Options{Clients: clients, Version: options.Version, Getenv: options.Getenv}), legacy.NewServer(clients, types)
}

// New returns the protocol 6 server, for main and for tests alike.
func New(ctx context.Context, options Options) (tfprotov6.ProviderServer, error) {
	modern, sdk := halves(options)
	upgraded, err := tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer { return sdk })
	if err != nil {
		return nil, fmt.Errorf("upgrading the SDK half to protocol 6: %w", err)
	}
	// The mux configures its servers in order, and the framework half fills the bundle.
	mux, err := tf6muxserver.NewMuxServer(ctx, providerserver.NewProtocol6(modern), func() tfprotov6.ProviderServer { return upgraded })
	if err != nil {
		return nil, fmt.Errorf("joining the halves: %w", err)
	}
	return identities.Wrap(mux.ProviderServer())
}

// NewProtocol5 joins the same halves in protocol 5. The binary does not serve
// it: tests do, to hold both halves to what either protocol can carry.
func NewProtocol5(ctx context.Context, options Options) (tfprotov5.ProviderServer, error) {
	modern, sdk := halves(options)
	mux, err := tf5muxserver.NewMuxServer(ctx, providerserver.NewProtocol5(modern), func() tfprotov5.ProviderServer { return sdk })
	if err != nil {
		return nil, fmt.Errorf("joining the halves: %w", err)
	}
	return identities.WrapProtocol5(ctx, mux.ProviderServer())
}
