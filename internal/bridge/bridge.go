// Package bridge joins the two halves of the provider in one server, over one client bundle.
package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
	"github.com/hashicorp/terraform-plugin-mux/tf6to5server"

	"terraform-provider-rancher2/framework"
	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/legacy"
	"terraform-provider-rancher2/shared"
)

// Address is the name under which the provider answers.
const Address = "registry.terraform.io/rancher/rancher2"

// Options configure a server.
type Options struct {
	Version string
	// Getenv replaces os.Getenv, so that tests can run in parallel.
	Getenv func(string) string
	// SDKTypes replaces legacy.Types, so that a test can serve a twin that is wrong.
	SDKTypes func() lifecycle.Types
	// OwnPlans serves each port's own plan and never the SDK's, so that a test can see a port that plans too much.
	OwnPlans bool
	// Dial replaces the network, so that a test can run on a virtual clock.
	Dial shared.Dialer
}

// halves are the framework provider and the SDK server, over one bundle. The ledger says which types each serves.
type halves struct {
	framework provider.Provider
	sdk       tfprotov5.ProviderServer
	// inSDK are the resources that the SDK half serves.
	inSDK    []lifecycle.Type
	clients  *shared.Clients
	ownPlans bool
}

func build(options Options) halves {
	// The framework half reports an invalid value of the switch.
	switched, _ := catalog.Twins(options.Getenv)
	ported := slices.DeleteFunc(catalog.Types(catalog.Ported), func(name string) bool {
		return slices.Contains(switched, name)
	})
	if options.SDKTypes == nil {
		options.SDKTypes = legacy.Types
	}
	types := options.SDKTypes()
	types.Resources = slices.DeleteFunc(types.Resources, func(t lifecycle.Type) bool {
		return slices.Contains(ported, t.Name)
	})
	types.DataSources = slices.DeleteFunc(types.DataSources, func(t lifecycle.Type) bool {
		return slices.Contains(ported, catalog.Data+t.Name)
	})
	clients := shared.NewOver(options.Dial)
	return halves{
		framework: framework.New(framework.Options{Clients: clients, Version: options.Version, Getenv: options.Getenv}),
		sdk:       legacy.NewServer(clients, types), inSDK: types.Resources, clients: clients,
		ownPlans: options.OwnPlans,
	}
}

// Types returns every type that package mapping has a description of. For a port with a twin, it returns the twin's.
func Types(ctx context.Context) (lifecycle.Types, error) {
	all := legacy.Types()
	modern, err := framework.Types(ctx)
	for _, t := range modern.Resources {
		if catalog.Of(t.Name) != catalog.Ported {
			all.Resources = append(all.Resources, t)
		}
	}
	for _, t := range modern.DataSources {
		if catalog.Of(catalog.Data+t.Name) != catalog.Ported {
			all.DataSources = append(all.DataSources, t)
		}
	}
	return all, err
}

func upgrade(ctx context.Context, server tfprotov5.ProviderServer) (tfprotov6.ProviderServer, error) {
	return tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer { return server })
}

// wrap puts around the mux the layers that serve both halves. A call passes through identities, the record of the
// last apply, oldStates, sdkPlans and namedIDs, in that order.
func (h halves) wrap(ctx context.Context, mux tfprotov6.ProviderServer) (tfprotov6.ProviderServer, error) {
	lister, ok := mux.(applied.Server)
	if !ok {
		return nil, fmt.Errorf("%T serves no list resources or no actions", mux)
	}
	modern, err := framework.Types(ctx)
	if err != nil {
		return nil, err
	}
	served := map[string]lifecycle.Type{}
	for _, t := range slices.Concat(modern.Resources, h.inSDK) {
		served[t.Name] = t
	}
	ports := slices.DeleteFunc(modern.Resources, func(t lifecycle.Type) bool {
		servedByTwin := slices.ContainsFunc(h.inSDK, func(twin lifecycle.Type) bool { return twin.Name == t.Name })
		return h.ownPlans || servedByTwin || catalog.Of(t.Name) == catalog.Framework
	})
	planning, err := withSDKPlans(ctx, withNamedIDs(ctx, lister, h.clients), h.clients, ports)
	if err != nil {
		return nil, err
	}
	return identities{applied.Wrap(oldStates{planning, served}), catalog.Identities()}, nil
}

// New returns the protocol 6 server, for main and for tests alike.
func New(ctx context.Context, options Options) (tfprotov6.ProviderServer, error) {
	h := build(options)
	upgraded, err := upgrade(ctx, h.sdk)
	if err != nil {
		return nil, fmt.Errorf("upgrading the SDK half to protocol 6: %w", err)
	}
	modern, ok := providerserver.NewProtocol6(h.framework)().(applied.Server)
	if !ok {
		return nil, errors.New("the plugin framework's server lacks the calls for list resources or actions. " +
			"This is a bug in the provider: report it")
	}
	// The mux configures its servers in order, and the framework half fills the bundle.
	mux, err := tf6muxserver.NewMuxServer(ctx,
		func() tfprotov6.ProviderServer { return lending{modern} },
		func() tfprotov6.ProviderServer { return upgraded })
	if err != nil {
		return nil, fmt.Errorf("joining the SDKv2 and plugin framework servers: %w", err)
	}
	return h.wrap(ctx, mux.ProviderServer())
}

// NewProtocol5 joins the same halves in protocol 5. Only tests serve it, to keep both halves within what either
// protocol can carry.
func NewProtocol5(ctx context.Context, options Options) (tfprotov5.ProviderServer, error) {
	h := build(options)
	mux, err := tf5muxserver.NewMuxServer(ctx, providerserver.NewProtocol5(h.framework),
		func() tfprotov5.ProviderServer { return h.sdk })
	if err != nil {
		return nil, fmt.Errorf("joining the SDKv2 and plugin framework servers: %w", err)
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
