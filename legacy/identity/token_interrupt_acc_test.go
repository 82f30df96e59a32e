package identity_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/acctest"
)

func TestAccCtrlCInTheCheckOfAScopedExtTokenRevokesIt(t *testing.T) {
	t.Parallel()
	r := acctest.Any(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var minted atomic.Value
	p := r.Behind(func(w http.ResponseWriter, req *http.Request, rancher http.Handler) {
		id, _, _ := strings.Cut(strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer "), ":")
		switch {
		// Without v3's tokens, the provider turns to the ext API.
		case strings.HasPrefix(req.URL.Path, "/v3/tokens"):
			http.NotFound(w, req)
		case strings.HasPrefix(id, "ext/") && !strings.HasPrefix(r.Env["RANCHER_TOKEN_KEY"], id+":"):
			minted.Store(id)
			interrupt()
			<-req.Context().Done()
		default:
			rancher.ServeHTTP(w, req)
		}
	}).Provider()
	p.Context = func() context.Context { return ctx }

	failure := p.Resource("rancher2_token").TryApply(acctest.Values{"cluster_id": "local", "ttl": 600}).Errors()
	acctest.Contains(t, failure, "checking whether the new token is limited", "canceled")
	id, _ := minted.Load().(string)
	_, err := identity.Tokens(r.Admin()).Get(t.Context(), id)
	acctest.Equal(t, "whether "+id+" is gone, after: "+failure, errors.Is(err, shared.ErrGone), true)
}
