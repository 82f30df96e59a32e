// Command terraform-provider-rancher2 is a Terraform provider for Rancher.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-rancher2/internal/bridge"
	_ "terraform-provider-rancher2/internal/quiet"
)

// version is set by the linker.
var version = "dev"

func main() {
	debug := flag.Bool("debug", false, "serve until stopped, and print how Terraform can attach")
	showVersion := flag.Bool("version", false, "print the version")
	flag.Parse()
	if *showVersion {
		fmt.Println("terraform-provider-rancher2", version)
		return
	}
	if err := serve(*debug); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve(debug bool) error {
	server, err := bridge.New(context.Background(), bridge.Options{Version: version, Getenv: os.Getenv})
	if err != nil {
		return err
	}
	var options []tf6server.ServeOpt
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	return tf6server.Serve(bridge.Address, func() tfprotov6.ProviderServer { return server }, options...)
}
