package identity_test

import (
	"fmt"
	"testing"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestAFewTokensAmongManyDoNotDownloadTheList(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ managed, others, lists, reads int }{
		{managed: 10, others: 0, lists: 0, reads: 10},
		{managed: 40, others: 100, lists: 1, reads: 10},
		// The list is cut off once it is over budget, and is not asked for again.
		{managed: 15, others: 5000, lists: 1, reads: 15},
	} {
		acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
			var ids []string
			for range c.managed {
				token, err := identity.Tokens(r.Admin()).Create(t.Context(), wire.Object{"ttl": 3600, "ownDescription": true})
				acctest.Must(t, err)
				ids = append(ids, token.String("id"))
			}
			model := wire.Object(r.Objects()["token/"+ids[0]])
			for i := range c.others {
				r.Put("token", fmt.Sprint("other-", i), model.Clone())
			}
			tokens := identity.Tokens(r.Admin())
			requests := r.During(func() {
				for _, id := range ids {
					token, err := tokens.Get(shared.ForRefresh(t.Context(), false), id)
					acctest.Equal(t, "the token", []any{token["id"], token["ttl"], err}, []any{id, 3600, nil})
				}
			})
			reads := acctest.Count(requests, acctest.On("GET", "/v3/tokens/"))
			acctest.Equal(t, fmt.Sprintf("the lists and reads of %+v", c), []int{len(requests) - reads, reads}, []int{c.lists, c.reads})
		})
	}
}

func TestATokenIsKeptIfRancherWouldGrantTheSameLifetime(t *testing.T) {
	t.Parallel()
	const day = 24 * 60 * 60
	acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		for _, c := range []struct {
			have, want int64
			kept       bool
		}{
			{have: 90 * day, want: 365 * day, kept: true},
			{have: 90 * day, want: 0, kept: true},
			{have: 90 * day, want: day},
			{have: day, want: 2 * day},
			{have: 0, want: day},
		} {
			kept, err := identity.TTLStands(t.Context(), r.Admin(), c.have, c.want, "")
			acctest.Equal(t, fmt.Sprintf("whether %+v is kept", c), []any{kept, err}, []any{c.kept, nil})
		}
	})
}
