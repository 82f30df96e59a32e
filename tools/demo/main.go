// Command demo applies examples/demo on a stand-in Rancher, with the provider
// binary that it is given. It leaves nothing behind.
package main

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"log"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/standin"
	"terraform-provider-rancher2/tools/toolbox"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: demo PROVIDER-BINARY")
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, provider string) error {
	cli, err := toolbox.AnyTerraform(ctx)
	if err != nil {
		return err
	}
	rancher, err := standin.Start(standin.Options{})
	if err != nil {
		return err
	}
	defer rancher.Close()
	dir, err := os.MkdirTemp("", "rancher2-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := prepare(dir, provider); err != nil {
		return err
	}
	terraform := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, cli, args...)
		cmd.Dir, cmd.Stderr = dir, os.Stderr
		// Nothing of the user's own Rancher or Terraform set-up is inherited.
		cmd.Env = []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "TF_CLI_CONFIG_FILE=cli.tfrc",
			"CHECKPOINT_DISABLE=1", "TF_INPUT=0", "TF_IN_AUTOMATION=1",
			"RANCHER_URL=" + rancher.URL, "RANCHER_CA_CERTS=" + rancher.CACerts,
			"TF_VAR_bootstrap_password=" + rancher.BootstrapPassword,
		}
		return cmd
	}
	show := func(args ...string) error {
		fmt.Printf("\n==> terraform %s\n", strings.Join(args, " "))
		cmd := terraform(append(args, "-no-color")...)
		cmd.Stdout = os.Stdout
		return cmd.Run()
	}

	fmt.Println("==> A stand-in Rancher is listening at", rancher.URL)
	if err := errors.Join(terraform("init").Run(), show("apply", "-auto-approve")); err != nil {
		return err
	}
	token, err := terraform("output", "-raw", "ci_token").Output()
	if err != nil {
		return err
	}
	if err := showOwner(ctx, rancher, string(token)); err != nil {
		return err
	}
	if err := show("plan", "-detailed-exitcode"); err != nil {
		return fmt.Errorf("the second plan is not empty: %w", err)
	}
	return show("destroy", "-auto-approve")
}

// prepare copies the example, and makes the provider the only one that `init` can find.
func prepare(dir, provider string) error {
	root, err := toolbox.Root()
	if err != nil {
		return err
	}
	example, err := os.ReadFile(filepath.Join(root, "examples", "demo", "main.tf"))
	if err != nil {
		return err
	}
	mirror := filepath.Join(dir, "mirror")
	return errors.Join(
		toolbox.Mirror(mirror, provider, "13.99.0"),
		os.WriteFile(filepath.Join(dir, "main.tf"), example, 0o600),
		os.WriteFile(filepath.Join(dir, "cli.tfrc"),
			fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror), 0o600),
	)
}

func showOwner(ctx context.Context, rancher *standin.Server, token string) error {
	roots, clients := x509.NewCertPool(), shared.New()
	roots.AppendCertsFromPEM([]byte(rancher.CACerts))
	clients.Configure(shared.Config{
		URL: rancher.URL, Roots: roots, Credential: shared.Credential{Token: token, Source: "the output ci_token"},
	})
	user, err := identity.Users(clients).Find(ctx, url.Values{"me": {"true"}})
	if err == nil {
		fmt.Printf("\n==> GET /v3/users?me=true with %s\nThe token belongs to %q (%s).\n",
			identity.TokenID(token), user["username"], user["id"])
	}
	return err
}
