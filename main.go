// Command terraform-provider-rancher2 is a Terraform provider for Rancher.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	runtimedebug "runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-rancher2/internal/bridge"
	_ "terraform-provider-rancher2/internal/bridge/quiet"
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
	collectLessOften()
	server, err := bridge.New(context.Background(), bridge.Options{Version: version, Getenv: os.Getenv})
	if err != nil {
		return err
	}
	var options []tf6server.ServeOpt
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	} else {
		followTerraform()
		if err := silenceUnreadLogs(); err != nil {
			return err
		}
	}
	return tf6server.Serve(bridge.Address, func() tfprotov6.ProviderServer { return server }, options...)
}

// collectLessOften trades a few megabytes for CPU time. The heap is small, and the plugin libraries make much garbage.
func collectLessOften() {
	if os.Getenv("GOGC") == "" {
		runtimedebug.SetGCPercent(300)
	}
}

// silenceUnreadLogs turns the plugin libraries' loggers off when Terraform keeps no log of its providers. Left alone,
// they write a trace of every call, which Terraform parses and throws away. That is two fifths of a plan's CPU time.
func silenceUnreadLogs() error {
	level := strings.TrimSpace(cmp.Or(os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG")))
	if level != "" && !strings.EqualFold(level, "off") {
		return nil
	}
	for _, logger := range []string{
		"SDK", "SDK_PROTO", "SDK_MUX", "SDK_FRAMEWORK", "SDK_HELPER_SCHEMA", "PROVIDER_RANCHER2",
	} {
		if name := "TF_LOG_" + logger; os.Getenv(name) == "" {
			if err := os.Setenv(name, "off"); err != nil {
				return fmt.Errorf("setting %s: %w", name, err)
			}
		}
	}
	return nil
}

// followTerraform lets only Terraform end this process. A cancelled CI job sends SIGTERM to the whole process group.
// Terraform then stops its providers in order, so that the objects that they have just made reach the state. If
// Terraform itself is killed, this process ends within a second.
func followTerraform() {
	signal.Ignore(syscall.SIGTERM)
	parent := os.Getppid()
	go func() {
		for os.Getppid() == parent {
			time.Sleep(time.Second)
		}
		os.Exit(1)
	}()
}
