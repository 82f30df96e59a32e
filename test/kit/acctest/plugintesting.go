package acctest

import (
	"context"
	"os"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-rancher2/internal/bridge"
	"terraform-provider-rancher2/tools/toolbox"
)

// requiredProviders is what every user's configuration has.
const requiredProviders = `
terraform {
  required_providers {
    rancher2 = { source = "rancher/rancher2" }
  }
}
`

// defaultCLI finds Terraform, and sets the variables by which plugin-testing is configured.
var defaultCLI = sync.OnceValues(func() (string, error) {
	cli := os.Getenv("TF_ACC_TERRAFORM_PATH")
	var err error
	if cli == "" {
		cli, err = toolbox.AnyTerraform(context.Background())
	}
	for name, value := range map[string]string{
		"TF_ACC_TERRAFORM_PATH": cli, "TF_ACC_PROVIDER_NAMESPACE": "rancher", "CHECKPOINT_DISABLE": "1", "TF_CLI_CONFIG_FILE": os.DevNull,
	} {
		if err == nil {
			err = os.Setenv(name, value)
		}
	}
	return cli, err
})

// Test runs steps of terraform-plugin-testing, with the provider in this process.
// That is one server for all aliases, so a test with aliases needs a Workspace.
func (r *Rancher) Test(steps ...resource.TestStep) {
	r.t.Helper()
	_, err := defaultCLI()
	Must(r.t, err)
	for i, step := range steps {
		if step.Config != "" {
			step.Config = requiredProviders + step.Config
		}
		if steps[i] = step; step.ProtoV5ProviderFactories == nil {
			steps[i] = r.OverProtocol(6, step)
		}
	}
	resource.UnitTest(pluginT{r.t}, resource.TestCase{Steps: steps})
}

// OverProtocol has a step served by the mux of protocol 5, or by that of 6, which is the default.
func (r *Rancher) OverProtocol(version int, step resource.TestStep) resource.TestStep {
	options := bridge.Options{Version: "test", Getenv: func(name string) string { return r.Env[name] }}
	if version == 5 {
		step.ProtoV5ProviderFactories = map[string]func() (tfprotov5.ProviderServer, error){
			"rancher2": func() (tfprotov5.ProviderServer, error) { return bridge.NewProtocol5(r.t.Context(), options) },
		}
		return step
	}
	step.ProtoV6ProviderFactories = map[string]func() (tfprotov6.ProviderServer, error){
		"rancher2": func() (tfprotov6.ProviderServer, error) { return bridge.New(r.t.Context(), options) },
	}
	return step
}

// UseCLI has Test run a pinned CLI. That is a setting of the process, so the test cannot be a parallel one.
func (r *Rancher) UseCLI(cli toolbox.Tool) {
	r.t.Helper()
	_, err := defaultCLI()
	Must(r.t, err)
	r.t.Setenv("TF_ACC_TERRAFORM_PATH", Tool(r.t, cli))
	if cli.Name == toolbox.OpenTofu().Name {
		r.t.Setenv("TF_ACC_PROVIDER_HOST", "registry.opentofu.org")
	}
}

// pluginT adds the one method that plugin-testing wants and UnitTest never calls.
type pluginT struct{ testing.TB }

func (pluginT) Parallel() {}
