package acctest

import (
	"fmt"
	"os"
	"testing"

	"terraform-provider-rancher2/shared/wire"
)

// The variables that tell `make testacc` what a real Rancher has around it. docs/maintainers/testing.md describes them.
const (
	downstreamVariable = "RANCHER_TESTACC_DOWNSTREAM"
	gitRepoVariable    = "RANCHER_TESTACC_GIT_REPO"
	chartRepoVariable  = "RANCHER_TESTACC_CHART_REPO"
	// leftOutVariable names the file that collects what a run left out. `make testacc` sets it, and prints the file.
	leftOutVariable = "RANCHER_TESTACC_LEFT_OUT"
)

// LeaveOut skips a test on a real Rancher, and records why. On the stand-in it does nothing.
// The reason completes the sentence "This test was left out because ...".
func LeaveOut(t testing.TB, reason string) {
	t.Helper()
	if !Real() {
		return
	}
	if path := os.Getenv(leftOutVariable); path != "" {
		file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		Must(t, err)
		_, err = fmt.Fprintf(file, "%s: %s\n", t.Name(), reason)
		Must(t, err)
		Must(t, file.Close())
	}
	t.Skip("left out because " + reason)
}

// Needs returns a variable of a run on a real Rancher. Without it, the test is left out.
func (r *Rancher) Needs(variable, what string) string {
	r.t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		LeaveOut(r.t, fmt.Sprintf("it needs %s in %s", what, variable))
	}
	return value
}

// Downstream returns the id of a downstream cluster whose agent is connected.
// The stand-in makes a new cluster for each call. On a real Rancher all tests share one.
func (r *Rancher) Downstream() string {
	r.t.Helper()
	if r.Server == nil {
		return r.Needs(downstreamVariable, "the id of a connected downstream cluster")
	}
	cluster, err := r.Admin().Management("clusters").Create(r.t.Context(), wire.Object{"name": Name("down")})
	Must(r.t, err)
	r.Settle()
	r.ConnectCluster(cluster.String("id"), "imported")
	r.Settle()
	return cluster.String("id")
}

// GitRepo returns the URL of a Git repository whose branch "main" holds the files of testdata/fixtures/git.
func (r *Rancher) GitRepo() string {
	r.t.Helper()
	if r.Server == nil {
		return r.Needs(gitRepoVariable, "the URL of a Git repository")
	}
	return "https://git.example.test/fixtures.git"
}

// ChartRepo returns the URL of a Helm repository that holds the charts of testdata/fixtures/charts.
func (r *Rancher) ChartRepo() string {
	r.t.Helper()
	if r.Server == nil {
		return r.Needs(chartRepoVariable, "the URL of a Helm repository")
	}
	return "https://charts.example.test"
}
