// Command rancher-standin serves a stand-in Rancher on a loopback port until it is stopped. It prints one line of JSON
// that says how to reach it.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"terraform-provider-rancher2/test/kit/standin"
)

func main() {
	options := standin.Options{SlowRefusals: true}
	flag.IntVar(&options.Port, "port", 0, "loopback port to listen on (default: a free one)")
	flag.StringVar(&options.Version, "rancher-version", "2.15",
		fmt.Sprint("Rancher version to behave as, one of ", standin.Versions()))
	flag.BoolVar(&options.NoWebhook, "no-webhook", false, "leave out the admission webhook")
	flag.DurationVar(&options.Latency, "latency", 0, "delay before every answer")
	flag.DurationVar(&options.Lag, "lag", 0, "time that one step of a controller takes (default 30ms)")
	flag.DurationVar(&options.RightsLag, "rights-lag", 0, "time by which rights trail their binding (default 150ms)")
	flag.BoolVar(&options.SlowSettling, "slow-settling", false,
		"take as long over a create, a delete and a password as a small Rancher does")
	flag.Parse()
	if err := run(options); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(options standin.Options) error {
	if flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: rancher-standin takes only flags, see -help", flag.Arg(0))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	server, err := standin.Start(options)
	if err != nil {
		return err
	}
	defer server.Close()
	err = json.NewEncoder(os.Stdout).Encode(map[string]string{
		"url": server.URL, "token": server.Token, "ca_certs": server.CACerts,
		"bootstrap_password": server.BootstrapPassword,
	})
	if err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}
