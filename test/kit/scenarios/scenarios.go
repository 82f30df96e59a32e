// Package scenarios lists the configurations in testdata/scenarios, which were
// recorded with the incumbent on a real Rancher. Each runs here as an
// acceptance test, and in test/compat beside the incumbent.
//
// Each folder there needs an entry with a Prefix or a LeftOut. What differs from the incumbent on purpose is listed in
// test/compat/differences.yaml.
package scenarios

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
	"terraform-provider-rancher2/tools/toolbox"
)

// Scenario is one folder of configurations, which are applied in order.
type Scenario struct {
	Name string
	// Options and Prepare set up the stand-in.
	Options standin.Options
	Prepare func(t testing.TB, r *acctest.Rancher)
	// Before runs before a step, by its name, such as "2-update".
	Before map[string]func(t testing.TB, r *acctest.Rancher)
	// NoCredential takes the admin's token out of the environment.
	NoCredential bool
	// Prefix starts every name that the scenario gives to an object, in any case and before
	// a hyphen, a dot, a space or the end. With one, `make testacc` makes it unique and runs the scenario.
	Prefix string
	// LeftOut says why `make testacc` does not run a scenario that has no Prefix. See acctest.LeaveOut.
	LeftOut string
	// Feature names a feature that must be on. The stand-in gets it turned on, and on a real Rancher without it the scenario is left out.
	Feature string
	// Fails gives the steps that must fail, each with a part of its error.
	Fails map[string]string
	// Unsettled gives the steps whose next plan must not be empty, each with the reason.
	Unsettled map[string]string
	// ImportDiffers gives the addresses whose plan after an import is not empty, each with the reason.
	ImportDiffers map[string]string
	// Leaves gives a part of the key of each object that is meant to outlive the destroy.
	Leaves []string
}

// Step is one configuration.
type Step struct{ Name, Config string }

func special() []Scenario {
	return slices.Concat(identity(), access(), projects(), clusters())
}

// The usual values of LeftOut.
const (
	needsCloud  = "it needs a cloud"
	needsDriver = "it activates a driver for all of Rancher, which downloads it"
)

// Dir is the folder of all scenarios.
func Dir(t testing.TB) string {
	t.Helper()
	root, err := toolbox.Root()
	acctest.Must(t, err)
	return filepath.Join(root, "testdata", "scenarios")
}

// All returns every scenario.
func All(t testing.TB) []Scenario {
	t.Helper()
	folders, err := os.ReadDir(Dir(t))
	acctest.Must(t, err)
	var all []Scenario
	for _, folder := range folders {
		if folder.IsDir() {
			all = append(all, Scenario{Name: folder.Name()})
		}
	}
	for _, s := range special() {
		i := slices.IndexFunc(all, func(other Scenario) bool { return other.Name == s.Name })
		if i < 0 {
			t.Fatalf("scenario %s has no folder", s.Name)
		}
		all[i] = s
	}
	return all
}

// Steps returns the scenario's configurations, in order.
func (s Scenario) Steps(t testing.TB) []Step {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(Dir(t), s.Name, "*.tf"))
	acctest.Must(t, err)
	var steps []Step
	for _, path := range paths {
		config, err := os.ReadFile(path)
		acctest.Must(t, err)
		steps = append(steps, Step{strings.TrimSuffix(filepath.Base(path), ".tf"), string(config)})
	}
	return steps
}

// Run is one pass through a scenario, on a Rancher of its own.
type Run struct {
	*acctest.Workspace
	Rancher  *acctest.Rancher
	scenario Scenario
	// suffix makes the names unique on a real Rancher.
	suffix string
	// sound is the last configuration that was not meant to fail.
	sound string
	t     testing.TB
}

// Start prepares a Rancher and a workspace.
func (s Scenario) Start(t testing.TB) *Run {
	t.Helper()
	run := &Run{scenario: s, t: t}
	if acctest.Real() {
		run.Rancher, run.suffix = acctest.Any(t), acctest.Name("")
	} else if run.Rancher = acctest.StandIn(t, s.Options); s.Prepare != nil {
		s.Prepare(t, run.Rancher)
	}
	s.requireFeature(t, run.Rancher)
	run.Workspace = run.Rancher.Workspace()
	run.Env["TF_VAR_tls_cert"], run.Env["TF_VAR_tls_key"] = acctest.KeyPair()
	if s.NoCredential {
		delete(run.Env, "RANCHER_TOKEN_KEY")
	}
	return run
}

func (s Scenario) requireFeature(t testing.TB, r *acctest.Rancher) {
	t.Helper()
	switch {
	case s.Feature == "":
	case acctest.Real():
		r.NeedsFeature(s.Feature)
	default:
		r.Edit("feature/"+s.Feature, func(feature map[string]any) { feature["value"] = true })
	}
}

// Enter makes a step the workspace's configuration.
func (r *Run) Enter(step Step) {
	r.t.Helper()
	if before := r.scenario.Before[step.Name]; before != nil && !acctest.Real() {
		before(r.t, r.Rancher)
	}
	config := step.Config
	if r.suffix != "" {
		// A name starts a string, or ends an import id in the cluster "local", such as "local.ns/name" or "local:.name".
		config = regexp.MustCompile(`(?i)("(?:local:?\.(?:[a-z-]+/)?)?`+r.scenario.Prefix+`)([-. "])`).ReplaceAllString(config, "${1}"+r.suffix+"${2}")
	}
	if r.Config(config); r.scenario.Fails[step.Name] == "" {
		r.sound = config
	}
}

// BackOut goes back from a step that had to fail, whose data sources may fail any command.
func (r *Run) BackOut() {
	r.t.Helper()
	if r.sound != "" {
		r.Config(r.sound)
	}
}

// Destroy destroys everything.
func (r *Run) Destroy() string {
	r.t.Helper()
	r.BackOut()
	return r.Workspace.Destroy()
}

// TryApply applies the configuration, and lets the stand-in's controllers finish.
func (r *Run) TryApply() (output string, err error) {
	r.t.Helper()
	output, err = r.Try("apply", "-auto-approve")
	if !acctest.Real() {
		r.Rancher.Settle()
	}
	return output, err
}
