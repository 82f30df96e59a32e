package workloads_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func TestSecondDocumentOfValuesIsRefused(t *testing.T) {
	t.Parallel()
	app := acctest.StandIn(t).Provider().Resource("rancher2_app_v2")
	for values, refused := range map[string]bool{
		"a: 1\n---\nb: 2\n": true, "a: 1\r\n--- # more\r\nb: 2\r\n": true,
		"---\na: 1\n": false, "a: 1\n---\n# nothing\n": false, "a: |\n  x\n  ---\n  y\n": false,
	} {
		diags := app.Validate(acctest.Values{"cluster_id": "local", "namespace": "web", "name": "web", "repo_name": "charts", "chart_name": "web", "values": values})
		acctest.Equal(t, "the warnings", diags.Warnings(), "")
		acctest.Equal(t, "whether there is an error for "+values, diags.Errors() != "", refused)
	}
}
