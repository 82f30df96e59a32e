package acctest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-rancher2/tools/toolbox"
)

// longestCommand ends a command that waits for something that will never happen.
const longestCommand = 5 * time.Minute

var builtProvider = sync.OnceValues(func() (string, error) { return toolbox.Provider(context.Background()) })

// Workspace is a folder in which a real CLI runs a provider's binary. The
// provider comes from dev_overrides, so `init` is never needed.
type Workspace struct {
	Dir string
	// CLI and Provider are paths of programs. Either may be changed between commands.
	CLI, Provider string
	// Env is the environment, beside what the CLI itself needs.
	Env map[string]string
	t   testing.TB
}

// Workspace returns an empty folder, for Terraform and this checkout's provider.
func (r *Rancher) Workspace() *Workspace {
	r.t.Helper()
	cli, err := defaultCLI()
	Must(r.t, err)
	w := &Workspace{Dir: r.t.TempDir(), CLI: cli, Provider: Binary(r.t), Env: maps.Clone(r.Env), t: r.t}
	w.WriteFile("providers.tf", requiredProviders)
	return w
}

// Binary returns this checkout's provider, built.
func Binary(t testing.TB) string {
	t.Helper()
	binary, err := builtProvider()
	Must(t, err)
	return binary
}

// Tool returns a pinned program, installed.
func Tool(t testing.TB, tool toolbox.Tool) string {
	t.Helper()
	path, err := tool.Path(t.Context())
	Must(t, err)
	return path
}

// WriteFile writes a file of the workspace.
func (w *Workspace) WriteFile(name, text string) {
	w.t.Helper()
	Must(w.t, os.WriteFile(filepath.Join(w.Dir, name), []byte(text), 0o600))
}

// ReadFile reads a file of the workspace.
func (w *Workspace) ReadFile(name string) string {
	w.t.Helper()
	text, err := os.ReadFile(filepath.Join(w.Dir, name))
	Must(w.t, err)
	return string(text)
}

// Config replaces the configuration.
func (w *Workspace) Config(hcl string) *Workspace {
	w.t.Helper()
	w.WriteFile("main.tf", hcl)
	return w
}

// Command prepares a command of the CLI.
func (w *Workspace) Command(args ...string) *exec.Cmd {
	w.t.Helper()
	w.WriteFile("cli.tfrc", fmt.Sprintf("provider_installation {\n  dev_overrides {\n    \"rancher/rancher2\" = %q\n  }\n}\n", filepath.Dir(w.Provider)))
	ctx, cancel := context.WithTimeout(withoutCancel(w.t), longestCommand)
	w.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, w.CLI, args...)
	// An interrupt lets the CLI store its state and stop its provider.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, time.Minute
	cmd.Dir = w.Dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + w.Dir, "TF_CLI_CONFIG_FILE=" + filepath.Join(w.Dir, "cli.tfrc"),
		"CHECKPOINT_DISABLE=1", "TF_INPUT=0", "TF_IN_AUTOMATION=1", "TF_CLI_ARGS=-no-color",
		// Both make each short-lived process start sooner.
		"TF_DISABLE_PLUGIN_TLS=1", "GOGC=400",
	}
	for name, value := range w.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// Try runs a command, and returns all that it printed.
func (w *Workspace) Try(args ...string) (string, error) {
	w.t.Helper()
	output, err := w.Command(args...).CombinedOutput()
	return string(output), err
}

// Run is Try for a command that must succeed.
func (w *Workspace) Run(args ...string) string {
	w.t.Helper()
	output, err := w.Try(args...)
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return output
}

// Apply applies the configuration.
func (w *Workspace) Apply(flags ...string) string {
	w.t.Helper()
	return w.Run(append([]string{"apply", "-auto-approve"}, flags...)...)
}

// Destroy destroys everything.
func (w *Workspace) Destroy() string {
	w.t.Helper()
	return w.Run("destroy", "-auto-approve")
}

// Change is what a plan would do to one resource.
type Change struct {
	Address string
	Action  Action
	// Paths are where an update or a replacement changes a known value.
	Paths []string
}

// TryPlan plans, into the file "plan", and returns the changes to resources and what the CLI printed.
func (w *Workspace) TryPlan(flags ...string) (changes []Change, output string, err error) {
	w.t.Helper()
	output, err = w.Try(append([]string{"plan", "-detailed-exitcode", "-out=plan"}, flags...)...)
	if exit := new(exec.ExitError); !errors.As(err, &exit) || exit.ExitCode() != 2 {
		return nil, output, err
	}
	shown, err := w.Command("show", "-json", "plan").Output()
	Must(w.t, err)
	var plan tfjson.Plan
	Must(w.t, json.Unmarshal(shown, &plan))
	for _, planned := range plan.ResourceChanges {
		actions := planned.Change.Actions
		if actions.NoOp() || actions.Read() {
			continue
		}
		change := Change{Address: planned.Address, Action: Action(actions[0])}
		if actions.Replace() {
			change.Action = Replace
		}
		if change.Action == Update || change.Action == Replace {
			unknown, _ := planned.Change.AfterUnknown.(map[string]any)
			for _, path := range Differences(planned.Change.Before, planned.Change.After, false) {
				if !Values(unknown).Bool(path) {
					change.Paths = append(change.Paths, path)
				}
			}
		}
		changes = append(changes, change)
	}
	return changes, output, nil
}

// Plan is TryPlan for a plan that must succeed.
func (w *Workspace) Plan(flags ...string) (changes []Change, output string) {
	w.t.Helper()
	changes, output, err := w.TryPlan(flags...)
	if err != nil {
		w.t.Fatalf("plan: %v\n%s", err, output)
	}
	return changes, output
}

// Converged fails the test unless a plan is empty, outputs included.
func (w *Workspace) Converged(flags ...string) {
	w.t.Helper()
	if output, err := w.Try(append([]string{"plan", "-detailed-exitcode"}, flags...)...); err != nil {
		w.t.Fatalf("the plan is not empty: %v\n%s", err, output)
	}
}

// State returns the attributes of each instance in the state file, by address, and the outputs under "output".
func (w *Workspace) State() map[string]Values {
	w.t.Helper()
	var file Values
	Must(w.t, json.Unmarshal([]byte(w.ReadFile("terraform.tfstate")), &file))
	state := map[string]Values{"output": {}}
	for name := range file.Object("outputs") {
		state["output"][name] = file.Object("outputs").Object(name)["value"]
	}
	for _, block := range file.Objects("resources") {
		for _, instance := range block.Objects("instances") {
			address := block.String("type") + "." + block.String("name")
			if block.String("mode") == "data" {
				address = "data." + address
			}
			if key, isText := instance["index_key"].(string); isText {
				address += fmt.Sprintf("[%q]", key)
			} else if instance["index_key"] != nil {
				address += "[" + instance.String("index_key") + "]"
			}
			state[address] = instance.Object("attributes")
		}
	}
	return state
}
