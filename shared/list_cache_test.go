package shared_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func onStandIn(t *testing.T, test func(*testing.T, *acctest.Rancher)) {
	t.Helper()
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{Latency: 50 * time.Millisecond}, test)
}

func userID(i int) string { return fmt.Sprintf("u-%05d", i) }

func putUsers(r *acctest.Rancher, n int) {
	for i := range n {
		r.Put("user", userID(i), wire.Object{"username": fmt.Sprint("name-", i), "name": "before"})
	}
}

func putSecrets(r *acctest.Rancher, namespace string, n int, more wire.Object) {
	for i := range n {
		secret := wire.Object{"metadata": map[string]any{}, "_type": "Opaque", "data": map[string]any{"key": "dmFsdWU="}}
		for path, value := range more {
			secret.Set(path, value)
		}
		r.PutAt(fmt.Sprintf("local/secret/%s/s-%05d", namespace, i), secret)
	}
}

func refresh(t *testing.T) context.Context { return shared.ForRefresh(t.Context(), false) }

// refreshUsers reads the first n, as a plan does.
func refreshUsers(t *testing.T, c *shared.Clients, n int) {
	t.Helper()
	acctest.TenAtATime(n, func(i int) {
		if user, err := identity.Users(c).Get(refresh(t), userID(i)); err != nil || user.String("id") != userID(i) {
			t.Errorf("%s is %v, %v", userID(i), user, err)
		}
	})
}

func TestThousandsOfReadsTakeAFewRequests(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		putUsers(r, 3000)
		if n := len(r.During(func() { refreshUsers(t, r.Admin(), 3000) })); n > 130 {
			t.Errorf("3,000 reads took %d requests", n)
		}
	})
}

func TestAFewReadsAmongManyListLittle(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		putUsers(r, 6000)
		for _, managed := range []int{3, 20, 200} {
			c, ctx := r.Admin(), refresh(t)
			weigh := func(ctx context.Context) (bytes int) {
				for _, request := range r.During(func() {
					acctest.TenAtATime(managed, func(i int) { _, _ = identity.Users(c).Get(ctx, userID(i*29)) })
				}) {
					bytes += request.ReplyBytes
				}
				return bytes
			}
			if singly, listing := weigh(t.Context()), weigh(ctx); listing > singly*3/2 {
				t.Errorf("%d among 6,000 took %d bytes, and take %d singly", managed, listing, singly)
			}
		}
	})
}

func TestOtherPeoplesSecretsAreNotListedByTheThousand(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		putSecrets(r, "a-stranger", 3000, nil)
		putSecrets(r, "b-helm", 50, wire.Object{"_type": "helm.sh/release.v1"})
		for i := range 200 {
			putSecrets(r, fmt.Sprint("own-", i), 1, nil)
		}
		putUsers(r, 500)
		c, listed := r.Admin(), 0
		// The users leave credit for many more secrets than that.
		refreshUsers(t, c, 500)
		for _, request := range r.During(func() {
			acctest.TenAtATime(200, func(i int) {
				if _, err := workloads.Secrets(c, "local").Get(refresh(t), fmt.Sprintf("local.own-%d/s-00000", i)); err != nil {
					t.Error(err)
				}
			})
		}) {
			query, _ := url.ParseQuery(request.Query)
			if listed += wire.AsInt(query.Get("limit")); wire.AsInt(query.Get("limit")) > 1 && !query.Has("fieldSelector") {
				t.Errorf("%s?%s asks for Helm's records too", request.Path, request.Query)
			}
		}
		if listed == 0 || listed >= 1000 {
			t.Errorf("%d secrets were listed", listed)
		}
	})
}

func TestAListedSecretIsAsItsSingleRead(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		putSecrets(r, "default", 10, wire.Object{"_type": "example.com/own", "immutable": true, "data.binary": "/w==", "metadata.labels.a": "b"})
		c := r.Admin()
		for i := range 10 {
			id := fmt.Sprintf("local.default/s-%05d", i)
			var got wire.Object
			requests := r.During(func() { got, _ = workloads.Secrets(c, "local").Get(refresh(t), id) })
			want, err := workloads.Secrets(c, "local").Get(t.Context(), id)
			acctest.Must(t, err)
			for _, steves := range []string{"links", "metadata.state", "metadata.fields", "metadata.relationships"} {
				got.Delete(steves)
				want.Delete(steves)
			}
			// The stand-in keeps managed fields only in Kubernetes' own API. No v1 type reads them.
			got.Delete("metadata.managedFields")
			acctest.Equal(t, id, got, want)
			acctest.Equal(t, "whether "+id+" took no request", len(requests) == 0, i > 3)
		}
	})
}

func TestWhatAListLacksIsAskedFor(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		putUsers(r, 10)
		c := r.Admin()
		refreshUsers(t, c, 10)
		r.Put("user", "u-later", wire.Object{"username": "later"})
		_, err := identity.Users(c).Get(refresh(t), "u-later")
		acctest.Must(t, err)
		found, err := identity.Users(c).Find(shared.ForLookup(t.Context()), url.Values{"username": {"later"}})
		acctest.Must(t, err)
		acctest.Equal(t, "the id", found["id"], "u-later")
		requests := r.During(func() { _, err = identity.Users(c).Get(refresh(t), "u-never") })
		acctest.Equal(t, "the requests, and whether it is gone", []any{len(requests), errors.Is(err, shared.ErrGone)}, []any{1, true})
	})
}

func TestOnlyAPlansOwnReadsGetAnOlderAnswer(t *testing.T) {
	t.Parallel()
	get := func(ctx context.Context, c *shared.Clients, i int) wire.Object {
		user, _ := identity.Users(c).Get(ctx, userID(i))
		return user
	}
	for name, c := range map[string]struct {
		read func(*testing.T, *acctest.Rancher, *shared.Clients) wire.Object
		want string
	}{
		"a refresh": {func(t *testing.T, _ *acctest.Rancher, c *shared.Clients) wire.Object { return get(refresh(t), c, 9) }, "before"},
		"a lookup": {func(t *testing.T, _ *acctest.Rancher, c *shared.Clients) wire.Object {
			user, _ := identity.Users(c).Find(shared.ForLookup(t.Context()), url.Values{"username": {"name-9"}})
			return user
		}, "before"},
		"a second refresh": {func(t *testing.T, _ *acctest.Rancher, c *shared.Clients) wire.Object { return get(refresh(t), c, 7) }, "after"},
		"an apply":         {func(t *testing.T, _ *acctest.Rancher, c *shared.Clients) wire.Object { return get(t.Context(), c, 9) }, "after"},
		"an import": {func(t *testing.T, _ *acctest.Rancher, c *shared.Clients) wire.Object {
			return get(shared.ForRefresh(t.Context(), true), c, 9)
		}, "after"},
		"a wait": {func(t *testing.T, _ *acctest.Rancher, c *shared.Clients) (user wire.Object) {
			_ = c.Wait(refresh(t), "it", func(ctx context.Context) (bool, string, error) {
				user = get(ctx, c, 9)
				return true, "", nil
			})
			return user
		}, "after"},
		"an update": {func(t *testing.T, _ *acctest.Rancher, c *shared.Clients) wire.Object {
			user, _ := identity.Users(c).Update(refresh(t), userID(9), func(wire.Object) error { return nil })
			return user
		}, "after"},
		"after a write": {func(t *testing.T, r *acctest.Rancher, c *shared.Clients) wire.Object {
			_, err := access.GlobalRoles(c.As(r.Token, "another view")).Create(t.Context(), wire.Object{"name": "any"})
			acctest.Must(t, err)
			return get(refresh(t), c, 9)
		}, "after"},
		"another credential": {func(t *testing.T, r *acctest.Rancher, c *shared.Clients) wire.Object {
			token, err := identity.Tokens(r.Admin()).Create(t.Context(), wire.Object{})
			acctest.Must(t, err)
			return get(refresh(t), c.As(token.String("token"), "another token"), 9)
		}, "after"},
	} {
		t.Run(name, func(t *testing.T) {
			onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
				putUsers(r, 10)
				clients := r.Admin()
				refreshUsers(t, clients, 8)
				for i := range 10 {
					r.Edit("user/"+userID(i), func(user map[string]any) { user["name"] = "after" })
				}
				acctest.Equal(t, "the name", c.read(t, r, clients)["name"], c.want)
			})
		})
	}
}

// With no refresh before them, they may be part of an apply in which another provider changes their objects.
func TestLookupsAloneAreAlwaysFresh(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		putUsers(r, 100)
		c, ctx := r.Admin(), shared.ForLookup(t.Context())
		requests := r.During(func() {
			acctest.TenAtATime(100, func(i int) {
				r.Edit("user/"+userID(i), func(user map[string]any) { user["name"] = "after" })
				user, err := identity.Users(c).Find(ctx, url.Values{"username": {fmt.Sprint("name-", i)}})
				acctest.Equal(t, "the user", []any{user["id"], user["name"], err}, []any{userID(i), "after", nil})
			})
		})
		if len(requests) > 25 {
			t.Errorf("100 lookups took %d requests", len(requests))
		}
	})
}

func TestASlowListHoldsNobodyUpForLong(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		putUsers(r, 50)
		defer r.Inject(standin.Fault{Hang: true, Match: func(request standin.Request) bool { return strings.Contains(request.Query, "limit") }})()
		started := time.Now()
		refreshUsers(t, r.Admin(), 50)
		if took := time.Since(started); took > 1500*time.Millisecond {
			t.Errorf("50 reads took %s", took)
		}
	})
}
