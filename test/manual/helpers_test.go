package manual_test

import (
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
	"terraform-provider-rancher2/tools/toolbox"
)

type values = acctest.Values

const examples = "../../examples"

func start(t *testing.T) *acctest.Rancher {
	t.Helper()
	return acctest.StandIn(t, standin.Options{Lag: -1, RightsLag: -1})
}

// workspace holds the example files that match the patterns, for a pinned CLI: these features need a recent one.
func workspace(t *testing.T, r *acctest.Rancher, cli toolbox.Tool, patterns ...string) *acctest.Workspace {
	t.Helper()
	w := r.Workspace()
	w.CLI = acctest.Tool(t, cli)
	for _, pattern := range patterns {
		for _, path := range glob(t, pattern) {
			w.WriteFile(filepath.Base(filepath.Dir(path))+"-"+filepath.Base(path), read(t, path))
		}
	}
	return w
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(examples, pattern))
	acctest.Must(t, err)
	if len(paths) == 0 {
		t.Fatalf("there is no example %s", pattern)
	}
	return paths
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	acctest.Must(t, err)
	return string(text)
}

// allTokens returns the ids of every user's tokens and sessions.
func allTokens(r *acctest.Rancher) map[string]bool {
	ids := map[string]bool{}
	for key := range r.Objects() {
		if filepath.Dir(key) == "token" {
			ids[filepath.Base(key)] = true
		}
	}
	return ids
}
