package bench_test

import (
	"fmt"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// With no lag in the server's controllers, no wait looks twice, and the counts are exact.
func TestRequestsPerObject(t *testing.T) {
	t.Parallel()
	for _, teams := range []int{10, 30} {
		r := acctest.StandIn(t, standin.Options{Lag: -1, RightsLag: -1})
		o := onboarding{r, make([][]object, teams)}
		applied, planned, destroyed := r.During(o.apply), r.During(o.plan), r.During(o.destroy)
		acctest.Equal(t, "the requests of an apply", len(applied), 15*teams+1)
		acctest.Equal(t, "the logins of an apply", acctest.Count(applied, acctest.On("POST", "login")), teams)
		acctest.Equal(t, "the requests of a plan", len(planned), objectsPerTeam*teams)
		acctest.Equal(t, "the reads of a plan", acctest.Count(planned, acctest.On("GET", "")), len(planned))
		acctest.Equal(t, "the requests of a destroy", len(destroyed), 15*teams)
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
