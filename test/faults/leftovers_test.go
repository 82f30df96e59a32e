package faults_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

// mayLeaveAToken lists the types that a fault can leave with a token or a session that nobody revokes. No type may leave anything else.
var mayLeaveAToken = []string{
	"rancher2_auth_config_activedirectory", "rancher2_auth_config_freeipa", "rancher2_auth_config_openldap",
	"rancher2_bootstrap", "rancher2_cluster", "rancher2_cluster_sync", "rancher2_cluster_v2", "rancher2_custom_user_token",
	"rancher2_kubeconfig", serviceAccountToken, "rancher2_token",
}

// outlive gives the kinds of object that a type's life leaves on the server when nothing goes wrong.
var outlive = map[string][]string{
	// The admin provider still needs its token while Terraform destroys the rest.
	"rancher2_bootstrap": {"token"},
}

// mayLeave holds what a fault left over to the list.
func (sc *scene) mayLeave(tr trial, step step, excess map[string]int) {
	if tr.retried && strings.HasSuffix(sc.typeName, "_token") && !sc.unmarked {
		sc.t.Fatalf("%s left something over, where a marker should have found it", step.name)
	}
	if excess["token"] == 0 || len(excess) > 1 || !slices.Contains(mayLeaveAToken, sc.typeName) {
		sc.t.Fatalf("%s left %v over, which %s may not", step.name, excess, sc.typeName)
	}
}

// leavesNothing holds a life with no fault to the other list.
func (sc *scene) leavesNothing(left map[string]int) {
	acctest.Equal(sc.t, "what outlives a destroy", slices.Sorted(maps.Keys(left)), outlive[sc.typeName])
}

func TestTheManualNamesWhatMayBeLeftOver(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile("../../docs/guides/failures.md")
	acctest.Must(t, err)
	for _, typeName := range mayLeaveAToken {
		acctest.Contains(t, string(guide), "`"+typeName+"`")
	}
}
