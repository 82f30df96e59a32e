package provisioning_test

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

const tokenType = "rancher2_cluster_registration_token"

var with = acctest.With

func TestAccRegistrationTokenHasItsOwnLifetime(t *testing.T) {
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		r.NeedsVersion("2.15")
		cluster := r.Downstream()
		owner, _ := r.ClusterUser(cluster, "cluster-owner")
		for _, p := range []*acctest.Provider{r.Provider(), owner.Provider()} {
			place := values{"cluster_id": cluster, "name": acctest.Name("join")}
			token := p.Disposable(tokenType)
			minutesLeft := func() int {
				expiry, err := time.Parse(time.RFC3339, token.State.String("expires_at"))
				acctest.Must(t, err)
				return int(time.Until(expiry).Round(10 * time.Minute).Minutes())
			}
			config := with(place, "ttl_minutes", 60, "grace_period_minutes", 15)
			token.Apply(config)
			first := token.State.String("token")
			acctest.Equal(t, "the minutes left", minutesLeft(), 60)
			acctest.Contains(t, token.State.String("command"), "/v3/import/"+first+"_"+cluster)
			token.Converged(config)
			p.Import(tokenType, token.ID()).Converged(config)
			acctest.Equal(t, "what is listed", p.List(tokenType, place)[0].Identity, place)

			config = with(config, "grace_period_minutes", nil)
			token.Apply(config)
			token.Converged(config)
			acctest.Equal(t, "the token after an update", token.State["token"], first)

			token.Apply(with(config, "ttl_minutes", 30))
			acctest.Equal(t, "the minutes left of a shorter lifetime", minutesLeft(), 30)
			acctest.Equal(t, "whether the longer-lived value is kept", token.State["token"] == first, false)
			token.Destroy()
			acctest.Equal(t, "how many are listed", len(p.List(tokenType, place)), 0)
		}
	})
}

func TestATokenThatWouldNeverExpireIsNotKept(t *testing.T) {
	t.Parallel()
	config := values{"cluster_id": "local", "name": "join", "ttl_minutes": 60}
	older := acctest.StandIn(t, standin.Options{Version: "2.14"}).Provider().Resource(tokenType)
	acctest.Contains(t, older.TryPlan(config).Diagnostics.Errors(), "ttl_minutes", "2.15")

	r := acctest.StandIn(t)
	r.Edit("feature/crt-token-ttl-rotation", func(feature map[string]any) { feature["value"] = false })
	token := r.Provider().Resource(tokenType)
	acctest.Contains(t, token.TryApply(config).Errors(), "ttl_minutes", "crt-token-ttl-rotation")
	left := r.Select(func(key string) bool { return strings.HasSuffix(key, "local:join") })
	acctest.Equal(t, "the tokens left", len(left), 0)
	token.Apply(with(config, "ttl_minutes", nil))
}

func TestTimesThatRancherWouldChangeAreRefused(t *testing.T) {
	t.Parallel()
	token := acctest.StandIn(t).Provider().Resource(tokenType)
	config := values{"cluster_id": "local", "name": "join"}
	for want, bad := range map[string]values{
		"at least 30":           with(config, "ttl_minutes", 29),
		"at least 10":           with(config, "grace_period_minutes", 9),
		"less than ttl_minutes": with(config, "ttl_minutes", 30, "grace_period_minutes", 30),
		"Choose another name":   with(config, "name", "system"),
	} {
		acctest.Contains(t, token.Validate(bad).Errors(), want)
	}
}

func TestANewTokenDoesNotBecomeTheAgents(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	p, config := r.Provider(), values{"cluster_id": "local", "name": "crt-abcde"}
	acctest.Contains(t, p.Resource(tokenType).TryPlan(config).Diagnostics.Errors(), "sorts before", "join-crt-abcde")

	_, err := provisioning.RegistrationTokens(r.Admin()).Create(t.Context(), values{"clusterId": "local", "name": "crt-abcde"})
	acctest.Must(t, err)
	p.Import(tokenType, "local:crt-abcde").Converged(config)
}
