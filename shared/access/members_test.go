package access_test

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func membersOfLocal(t *testing.T, r *acctest.Rancher) *access.MemberList {
	t.Helper()
	list, err := access.ClusterRoleBindings(r.Admin()).Members(t.Context(), "local")
	acctest.Must(t, err)
	return list
}

func TestMembersAreWrittenInParallel(t *testing.T) {
	t.Parallel()
	const latency = 50 * time.Millisecond
	acctest.OnVirtualClock(t, standin.Options{Latency: latency}, func(t *testing.T, r *acctest.Rancher) {
		var wanted []access.Member
		for i := range 100 {
			wanted = append(wanted, access.Member{Role: "nodes-view", Field: "groupId", Subject: fmt.Sprint("team-", i)})
		}
		// The clock is virtual, so this counts round trips.
		started := time.Now()
		tried, err := membersOfLocal(t, r).Add(t.Context(), wanted)
		acctest.Equal(t, "what was tried", []any{tried, err}, []any{wanted, nil})
		if trips := time.Since(started) / latency; trips > 10 {
			t.Errorf("100 members took %d round trips, and 100 single bindings take 10", trips)
		}
		present, _, _ := membersOfLocal(t, r).Members(wanted)
		acctest.Equal(t, "the members", present, wanted)

		acctest.Must(t, membersOfLocal(t, r).Remove(t.Context(), wanted[1:]))
		present, _, _ = membersOfLocal(t, r).Members(wanted)
		acctest.Equal(t, "the members that are left", present, wanted[:1])
	})
}

func TestAUserWhoIsListedByIDAndByPrincipalIsBoundOnce(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		id, _ := r.NewUser()
		wanted := []access.Member{
			{Role: "nodes-view", Field: "userPrincipalId", Subject: "local://" + id},
			{Role: "nodes-view", Field: "userId", Subject: id},
		}
		list := membersOfLocal(t, r)
		requests := r.During(func() {
			_, err := list.Add(t.Context(), wanted)
			acctest.Must(t, err)
		})
		acctest.Equal(t, "the creates", acctest.Count(requests, acctest.On("POST", "roletemplatebindings")), 1)
		present, _, _ := membersOfLocal(t, r).Members(wanted)
		acctest.Equal(t, "the members", present, wanted)
	})
}
