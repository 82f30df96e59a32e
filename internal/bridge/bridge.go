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
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
	"github.com/hashicorp/terraform-plugin-mux/tf6to5server"

	"terraform-provider-rancher2/framework"
	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/mapping/applied"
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
	// PortsAlone has each port plan its own updates, so that a test sees it as it will be without its twin.
	PortsAlone bool
}

// halves are both, over one bundle. Each serves what the ledger gives it.
type halves struct {
	framework provider.Provider
	sdk       tfprotov5.ProviderServer
	// twins are those of the types that their ports serve.
	twins   tfprotov5.ProviderServer
	ported  map[string]func() tftypes.Type
	clients *shared.Clients
}

func build(options Options) halves {
	// The framework half reports a fault in the switch.
	switched, _ := catalog.Twins(options.Getenv)
	ported := slices.DeleteFunc(catalog.Types(catalog.Ported), func(name string) bool { return slices.Contains(switched, name) })
	if options.SDKTypes == nil {
		options.SDKTypes = legacy.Types
	}
	types := options.SDKTypes()
	served, twins := resource.Area{DataSources: types.DataSources}, resource.Area{}
	for _, def := range types.Resources {
		if slices.Contains(ported, def.Name) {
			twins.Resources = append(twins.Resources, def)
		} else {
			served.Resources = append(served.Resources, def)
		}
	}
	clients := shared.NewOver(options.Dial)
	h := halves{clients: clients, framework: framework.New(framework.Options{Clients: clients, Version: options.Version, Getenv: options.Getenv}), sdk: legacy.NewServer(clients, served)}
	twinServer := resource.Planner{Server: legacy.NewServer(clients, twins)}
	if h.twins = twinServer; !options.PortsAlone {
		h.ported = twinServer.StateTypes()
	}
	return h
}

func upgrade(ctx context.Context, server tfprotov5.ProviderServer) (tfprotov6.ProviderServer, error) {
	return tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer { return server })
}

// wrap adds to the mux what serves both halves.
func (h halves) wrap(ctx context.Context, mux tfprotov6.ProviderServer) (tfprotov6.ProviderServer, error) {
	lister, ok := mux.(applied.Server)
	if !ok {
		return nil, fmt.Errorf("%T serves no list resources", mux)
	}
	twins, err := upgrade(ctx, h.twins)
	if err != nil {
		return nil, fmt.Errorf("upgrading the twins to protocol 6: %w", err)
	}
	return identities{applied.Wrap(twinPlans{withNamedIDs(ctx, lister, h.clients), twins, h.ported}), catalog.Identities()}, nil
}

// New returns the protocol 6 server, for main and for tests alike.
func New(ctx context.Context, options Options) (tfprotov6.ProviderServer, error) {
	h := build(options)
	upgraded, err := upgrade(ctx, h.sdk)
	if err != nil {
		return nil, fmt.Errorf("upgrading the SDK half to protocol 6: %w", err)
	}
	// The mux configures its servers in order, and the framework half fills the bundle.
	mux, err := tf6muxserver.NewMuxServer(ctx, providerserver.NewProtocol6(h.framework), func() tfprotov6.ProviderServer { return upgraded })
	if err != nil {
		return nil, fmt.Errorf("joining the halves: %w", err)
	}
	return h.wrap(ctx, mux.ProviderServer())
}

// NewProtocol5 joins the same halves in protocol 5. The binary does not serve
// it: tests do, to hold both halves to what either protocol can carry.
func NewProtocol5(ctx context.Context, options Options) (tfprotov5.ProviderServer, error) {
	h := build(options)
	mux, err := tf5muxserver.NewMuxServer(ctx, providerserver.NewProtocol5(h.framework), func() tfprotov5.ProviderServer { return h.sdk })
	if err != nil {
		return nil, fmt.Errorf("joining the halves: %w", err)
	}
	server, err := upgrade(ctx, mux.ProviderServer())
	if err == nil {
		server, err = h.wrap(ctx, server)
	}
	if err != nil {
		return nil, err
	}
	return tf6to5server.DowngradeServer(ctx, func() tfprotov6.ProviderServer { return server })
}
