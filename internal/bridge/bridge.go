// Package bridge joins the two halves of the provider in one server, over one client bundle.
package bridge

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"

	"terraform-provider-rancher2/framework"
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
}

// New returns the protocol 6 server, for main and for tests alike.
func New(ctx context.Context, options Options) (tfprotov6.ProviderServer, error) {
	clients := shared.New()
	upgraded, err := tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer { return legacy.NewServer(clients, legacy.Types()) })
	if err != nil {
		return nil, fmt.Errorf("upgrading the SDK half to protocol 6: %w", err)
	}
	// The mux configures its servers in order, and the framework half fills the bundle.
	mux, err := tf6muxserver.NewMuxServer(ctx,
		providerserver.NewProtocol6(framework.New(framework.Options{Clients: clients, Version: options.Version, Getenv: options.Getenv})),
		func() tfprotov6.ProviderServer { return upgraded },
	)
	if err != nil {
		return nil, fmt.Errorf("joining the halves: %w", err)
	}
	return mux.ProviderServer(), nil
}
