package bench_test

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// The clock is virtual, so the counts depend on nothing but the order in which parallel calls come.
func TestRequestsForTeams(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ teams, apply, plan, destroy int }{{10, 135, 35, 110}, {30, 430, 62, 350}} {
		acctest.OnVirtualClock(t, standin.Options{SlowSettling: true}, func(t *testing.T, r *acctest.Rancher) {
			o := onboarding{r, make([][]object, c.teams)}
			applied, planned, destroyed := r.During(o.apply), r.During(o.plan), r.During(o.destroy)
			t.Log(len(applied), len(planned), len(destroyed))
			if len(applied) > c.apply || len(planned) > c.plan || len(destroyed) > c.destroy {
				t.Errorf("apply, plan and destroy took %d, %d and %d requests, and may take %+v",
					len(applied), len(planned), len(destroyed), c)
			}
			acctest.Equal(t, "the logins of an apply", acctest.Count(applied, acctest.On("POST", "login")), c.teams)
			acctest.Equal(t, "the reads of a plan, beside its one review",
				acctest.Count(planned, acctest.On("GET", "")), len(planned)-1)
		})
	}
}

func TestRequestsForAHundred(t *testing.T) {
	t.Parallel()
	const n = 100
	// A plan also checks each stored kubeconfig, which takes one request.
	for name, most := range map[string]map[string]int{
		"cloud_credential":    {"apply": 120, "plan": 20, "destroy": 150, "list.cloud_credential": 20},
		"manifest":            {"apply": 320, "plan": 20, "destroy": 150, "list.manifest": 5},
		"token":               {"apply": 220, "plan": 20, "destroy": 150},
		"machine_config_v2":   {"apply": 120, "plan": 20, "destroy": 150},
		"fleet_cluster_group": {"apply": 120, "plan": 20, "destroy": 150, "list.fleet_cluster_group": 20},
		"cluster":             {"plan": n + 20, "list.cluster": 20},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			acctest.OnVirtualClock(t, standin.Options{Latency: 50 * time.Millisecond},
				func(t *testing.T, r *acctest.Rancher) {
					workloads()["rancher2_"+name].run(t, r, n, func(phase string, work func()) {
						requests := len(r.During(work))
						if limit, limited := most[phase]; limited && requests > limit {
							t.Errorf("%s took %d requests, and may take %d", phase, requests, limit)
						}
					})
				})
		})
	}
}

func TestLongListIsReadInPages(t *testing.T) {
	t.Parallel()
	const users = 10_000
	r := acctest.StandIn(t)
	for i := range users {
		id := fmt.Sprintf("u-%05d", i)
		r.Put("user", id, acctest.Values{"username": id, "labels": map[string]any{"batch": "long"}})
	}
	var found acctest.Values
	requests := r.During(func() {
		found = r.Provider().Data("rancher2_users", acctest.Values{"labels": acctest.Values{"batch": "long"}})
	})
	acctest.Equal(t, "the users", len(found.Objects("users")), users)
	acctest.Equal(t, "the pages of 1,000, the admin's included", len(requests), 11)
}
