package shared_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestParallelWaitsShareTheirPollsAndEndOnlyWithTheirOwnObjects(t *testing.T) {
	t.Parallel()
	for _, downstream := range []bool{false, true} {
		acctest.OnVirtualClock(t, standin.Options{SlowSettling: true}, func(t *testing.T, r *acctest.Rancher) {
			c, cluster := r.Admin(), "local"
			if downstream {
				made, err := clusters.Clusters(c).Create(t.Context(), wire.Object{"name": "far"})
				acctest.Must(t, err)
				cluster = made.String("id")
				r.ConnectCluster(cluster, "k3s")
				r.Settle()
			}
			namespaces, name := projects.Namespaces(c, cluster), func(i int) string { return fmt.Sprint("n", i) }
			key := func(i int) string { return cluster + "/namespace/" + name(i) }
			creating := r.During(func() {
				acctest.TenAtATime(10, func(i int) {
					time.Sleep(time.Duration(i) * 30 * time.Millisecond)
					made, err := namespaces.Create(t.Context(), wire.Object{"name": name(i)})
					acctest.Equal(t, "what was made", []any{made["id"], made.State(), err}, []any{name(i), "active", nil})
				})
			})
			r.Edit(key(9), func(namespace map[string]any) { namespace["finalizers"] = []any{"example.com/held"} })
			deleting := r.During(func() {
				acctest.TenAtATime(10, func(i int) {
					err := namespaces.Delete(rest.WithWaitTimeout(t.Context(), 10*time.Second), name(i))
					stands := len(r.Select(func(k string) bool { return k == key(i) })) > 0
					if stands != (i == 9) || errors.Is(err, shared.ErrTimeout) != stands || !stands && err != nil {
						t.Errorf("the deletion of %s gave %v, and it stands: %t", name(i), err, stands)
					}
				})
			})
			looks := acctest.On("GET", "/namespaces")
			if up, down := acctest.Count(creating, looks), acctest.Count(deleting, looks); up > 6 || down > 13 {
				t.Errorf("ten creates looked %d times, and ten deletes %d times", up, down)
			}
		})
	}
}

func TestAUserIsLookedUpOnceForItsBindingsUntilItIsDeleted(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		putUsers(r, 1)
		c := r.Admin()
		bind := func(role, principal string) error {
			_, err := access.GlobalRoleBindings(c).Create(t.Context(), wire.Object{"globalRoleId": role, "userId": userID(0), "userPrincipalId": principal})
			return err
		}
		requests := r.During(func() { acctest.Must(t, errors.Join(bind("user", ""), bind("user-base", ""))) })
		acctest.Equal(t, "the lookups", acctest.Count(requests, acctest.On("GET", "/users")), 1)
		if err := bind("admin", "openldap_user://other"); err == nil || !strings.Contains(err.Error(), "not the same person") {
			t.Errorf("another's principal gave %v", err)
		}
		acctest.Must(t, identity.Users(c).Delete(t.Context(), userID(0)))
		if err := bind("admin", ""); err == nil || !strings.Contains(err.Error(), "no user has that id") {
			t.Errorf("a deleted user gave %v", err)
		}
	})
}

func TestBatchesResumeAfterASlowList(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		putUsers(r, 10)
		users := identity.Users(r.Admin())
		lookUp := func() int {
			return len(r.During(func() {
				acctest.TenAtATime(10, func(i int) {
					user, err := users.GetBatched(t.Context(), userID(i))
					acctest.Equal(t, "the user", []any{user["id"], err}, []any{userID(i), nil})
				})
			}))
		}
		r.Inject(standin.Fault{Match: acctest.On("GET", "id_in="), Hang: true, Times: 1})
		lookUp()
		time.Sleep(2 * time.Second)
		acctest.Equal(t, "the requests soon after", lookUp(), 10)
		time.Sleep(5 * time.Second)
		acctest.Equal(t, "the requests later", lookUp(), 2)
	})
}
