package identity_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func TestAUsersOwnRetention(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	plain := acctest.Values{"username": "robot", "password": "a-long-password"}
	config := acctest.With(plain, "disable_after", "720H\n", "delete_after", "0s")
	user := r.Provider().Create("rancher2_user", config)
	key := "local/management.cattle.io.userattribute/" + user.ID()
	periods := func() []any { return []any{r.Objects()[key]["disableAfter"], r.Objects()[key]["deleteAfter"]} }
	acctest.Equal(t, "the periods", periods(), []any{"720h", "0s"})

	// Rancher writes the object again at each login.
	r.Edit(key, func(o map[string]any) { o["disableAfter"], o["lastLogin"] = "720h0m0s", "2026-01-01T00:00:00Z" })
	user.Converged(config)
	r.Edit(key, func(o map[string]any) { o["deleteAfter"] = "1h0m0s" })
	user.Refresh()
	acctest.Equal(t, "the drift", user.Plan(config).Changed, []string{"delete_after"})

	user.Apply(plain)
	acctest.Equal(t, "the periods once they are taken out", periods(), []any{nil, nil})
	acctest.Equal(t, "the last login", r.Objects()[key]["lastLogin"], "2026-01-01T00:00:00Z")
	r.Edit(key, func(o map[string]any) { o["deleteAfter"] = "1h0m0s" })
	user.Converged(plain)

	user.Destroy()
	acctest.Equal(t, "whether the attribute outlives its user", r.Objects()[key] != nil, false)
}
