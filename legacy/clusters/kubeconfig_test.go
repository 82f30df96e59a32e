package clusters_test

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

var mints = acctest.On("POST", "generateKubeconfig")

const day = 24 * time.Hour

func tokenOf(state values) string {
	return regexp.MustCompile(`token: "(.+)"`).FindStringSubmatch(state.String("kube_config"))[1]
}

func tokenKey(cluster *acctest.Resource) string {
	return "token/" + identity.TokenID(tokenOf(cluster.State))
}

// kubeconfigTokens returns every kubeconfig's token that Rancher holds, by key.
func kubeconfigTokens(r *acctest.Rancher) map[string]map[string]any {
	all := r.Objects()
	maps.DeleteFunc(all, func(key string, object map[string]any) bool {
		return !strings.HasPrefix(key, "token/") || !strings.HasPrefix(values(object).String("description"), "Kubeconfig token")
	})
	return all
}

// holdsOnly checks that Rancher has no kubeconfig token but that of the state, with this scope and lifetime.
func holdsOnly(t *testing.T, r *acctest.Rancher, state values, cluster string, ttl time.Duration) {
	t.Helper()
	all, key := kubeconfigTokens(r), "token/"+identity.TokenID(tokenOf(state))
	acctest.Equal(t, "the tokens", slices.Collect(maps.Keys(all)), []string{key})
	acctest.Equal(t, "the scope", all[key]["clusterId"], cluster)
	acctest.Equal(t, "the lifetime", values(all[key]).Int("ttl"), ttl.Milliseconds())
}

// withRanchersKubeconfig returns the instance as rancher/rancher2 stores it: with a token for all of Rancher.
func withRanchersKubeconfig(t *testing.T, r *acctest.Rancher, p *acctest.Provider, cluster *acctest.Resource) *acctest.Resource {
	t.Helper()
	token := r.Objects()[tokenKey(cluster)]
	delete(token, "clusterId")
	token["description"], token["id"], token["name"] = "Kubeconfig token", "kubeconfig-u-abcde", "kubeconfig-u-abcde"
	r.Put("token", "kubeconfig-u-abcde", token)
	r.Delete(tokenKey(cluster))
	state := with(cluster.State, "kube_config", strings.ReplaceAll(cluster.State.String("kube_config"), identity.TokenID(tokenOf(cluster.State)), "kubeconfig-u-abcde"))
	delete(state, "generate_kube_config")
	delete(state, "kube_config_ttl")
	return p.Load(cluster.Type, int(p.Schema.ResourceSchemas[cluster.Type].Version), state)
}

func TestAKubeconfigIsGoodForItsClusterOnlyAndEndsWithIt(t *testing.T) {
	t.Parallel()
	for typeName, config := range map[string]values{clusterType: demo(), syncType: {"cluster_id": "local"}} {
		t.Run(typeName, func(t *testing.T) {
			t.Parallel()
			r, p := start(t)
			cluster := p.Create(typeName, config)
			holdsOnly(t, r, cluster.State, cluster.ID(), 30*day)
			holder := r.Admin().As(tokenOf(cluster.State), "the test")
			_, err := clusters.Clusters(holder).Get(t.Context(), cluster.ID())
			acctest.Must(t, err)
			_, err = identity.Users(holder).List(t.Context(), nil)
			acctest.Equal(t, "the answer about users", rest.AsError(err).Status, http.StatusUnauthorized)

			converge(cluster, with(config, "kube_config_ttl", 3600))
			holdsOnly(t, r, cluster.State, cluster.ID(), time.Hour)
			converge(cluster, with(config, "generate_kube_config", false))
			acctest.Equal(t, "the tokens when off", len(kubeconfigTokens(r)), 0)
			converge(cluster, config)
			cluster.Tainted = true
			converge(cluster, config)
			holdsOnly(t, r, cluster.State, cluster.ID(), 30*day)
			acctest.Equal(t, "the warnings", cluster.Destroy().Warnings(), "")
			acctest.Equal(t, "the tokens at the end", len(kubeconfigTokens(r)), 0)
		})
	}
}

func TestAKubeconfigThatNothingCanRevokeLivesThreeDays(t *testing.T) {
	t.Parallel()
	local := values{"name": "local"}
	for name, c := range map[string]struct {
		minutes string
		read    func(*acctest.Provider) values
		want    time.Duration
	}{
		"a data source":          {"43200", func(p *acctest.Provider) values { return p.Data(clusterType, local) }, 3 * day},
		"with no limit":          {"0", func(p *acctest.Provider) values { return p.Data(clusterType, local) }, 3 * day},
		"with a shorter setting": {"60", func(p *acctest.Provider) values { return p.Data(clusterType, local) }, time.Hour},
		"with kube_config_ttl":   {"60", func(p *acctest.Provider) values { return p.Data(clusterType, with(local, "kube_config_ttl", 864000)) }, 10 * day},
		"an import":              {"43200", func(p *acctest.Provider) values { return p.Import(clusterType, "local").State }, 3 * day},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, p := start(t)
			r.Edit("setting/kubeconfig-default-token-ttl-minutes", func(setting map[string]any) { setting["value"] = c.minutes })
			holdsOnly(t, r, c.read(p), "local", c.want)
		})
	}
}

func TestAnExistingKubeconfigIsNoChangeAndIsRevokedAtTheEnd(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*acctest.Rancher, *acctest.Resource){
		"destroyed": func(_ *acctest.Rancher, cluster *acctest.Resource) { cluster.Destroy() },
		"off": func(_ *acctest.Rancher, cluster *acctest.Resource) {
			cluster.Apply(demo("generate_kube_config", false))
		},
		"gone": func(r *acctest.Rancher, cluster *acctest.Resource) {
			r.Delete("cluster/" + cluster.ID())
			cluster.Refresh()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, p := start(t)
			cluster := withRanchersKubeconfig(t, r, p, p.Create(clusterType, demo()))
			before := cluster.State["kube_config"]
			acctest.Equal(t, "the plan with no refresh", cluster.Plan(demo()).Action, acctest.NoOp)
			cluster.Converged(demo())
			acctest.Equal(t, "the kubeconfig", cluster.State["kube_config"], before)
			end(r, cluster)
			acctest.Equal(t, "the tokens", len(kubeconfigTokens(r)), 0)
		})
	}
}

func TestAnotherUsersKubeconfigIsRevokedIfItCanBe(t *testing.T) {
	t.Parallel()
	sync := values{"cluster_id": "local"}
	for name, c := range map[string]struct {
		role       string
		wide, left bool
	}{"by an admin": {role: "admin"}, "by itself": {role: "user", wide: true}, "by nobody": {role: "user", left: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, p := start(t)
			cluster := p.Create(syncType, sync)
			if c.wide {
				cluster = withRanchersKubeconfig(t, r, p, cluster)
			}
			_, account := r.NewUser(c.role)
			cluster.Provider = r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider()
			acctest.Equal(t, "whether it warned", strings.Contains(cluster.Destroy().Warnings(), "could not be revoked"), c.left)
			acctest.Equal(t, "whether a token is left", len(kubeconfigTokens(r)) > 0, c.left)
		})
	}
}

func TestAFailedRevocationIsTriedAgain(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	sync := values{"cluster_id": "local"}
	off := with(sync, "generate_kube_config", false)
	cluster := p.Create(syncType, sync)
	lift := r.Inject(standin.Fault{Match: acctest.On("DELETE", "/tokens/"), Status: http.StatusBadRequest})
	acctest.Contains(t, cluster.TryApply(off).Errors(), "lasts until it expires")
	acctest.Contains(t, cluster.TryDestroy().Errors(), "lasts until it expires")
	lift()
	holdsOnly(t, r, cluster.State, "local", 30*day)
	converge(cluster, off)
	acctest.Equal(t, "the tokens", len(kubeconfigTokens(r)), 0)
}

func TestPlansThatAreNeverAppliedPileUpNoTokens(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := p.Create(clusterType, demo())
	neighbour := p.Create(clusterType, values{"name": "neighbour"})
	r.Delete(tokenKey(cluster))
	plan := func() *acctest.Resource {
		r.Advance(time.Minute)
		planned := *cluster
		planned.Refresh()
		return &planned
	}
	held := func(planned *acctest.Resource) bool { return kubeconfigTokens(r)[tokenKey(planned)] != nil }
	use := func(planned *acctest.Resource) {
		_, err := clusters.Clusters(r.Admin().As(tokenOf(planned.State), "the test")).Get(t.Context(), cluster.ID())
		acctest.Must(t, err)
	}
	forgotten := plan()
	use(forgotten)
	r.Advance(3 * day)
	saved := plan()
	use(saved)
	for range 5 {
		plan()
	}
	previous := plan()
	plan()
	acctest.Equal(t, "which are held", []bool{held(forgotten), held(saved), held(previous)}, []bool{false, true, true})
	acctest.Equal(t, "the tokens", len(kubeconfigTokens(r)), 4)

	saved.Converged(demo())
	acctest.Equal(t, "the tokens once one is stored", slices.Sorted(maps.Keys(kubeconfigTokens(r))), slices.Sorted(slices.Values([]string{tokenKey(saved), tokenKey(neighbour)})))
	acctest.Equal(t, "the requests for tokens after that", acctest.Count(r.During(func() { saved.Refresh() }), acctest.On("GET", "/v3/tokens")), 0)

	cluster = saved
	r.Delete(tokenKey(cluster))
	plan()
	cluster.Destroy()
	holdsOnly(t, r, neighbour.State, neighbour.ID(), 30*day)
}

func TestAnUnknownKubeconfigArgumentPlansAnUnknownKubeconfig(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	off := demo("generate_kube_config", false)
	acctest.Equal(t, "with an unknown switch", p.Create(clusterType, off).Plan(demo("generate_kube_config", acctest.Unknown)).Planned["kube_config"], acctest.Unknown)
	sync := values{"cluster_id": "local"}
	acctest.Equal(t, "with an unknown lifetime", p.Create(syncType, sync).Plan(with(sync, "kube_config_ttl", acctest.Unknown)).Planned["kube_config"], acctest.Unknown)
}

func TestARefreshMintsNothingWhileTheTokenIsValid(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := p.Create(clusterType, demo())
	first := cluster.State["kube_config"]
	cluster.Converged(demo())
	r.ConnectCluster(cluster.ID(), "imported")
	converge(cluster, demo("description", "running"))
	r.KillCluster(cluster.ID())
	cluster.Converged(demo("description", "running"))
	acctest.Equal(t, "the kubeconfig", cluster.State["kube_config"], first)
	acctest.Equal(t, "the tokens minted", acctest.Count(r.Requests(), mints), 1)
	acctest.Equal(t, "the requests into the cluster", acctest.Count(r.Requests(), acctest.On("GET", "/k8s/clusters/")), 0)
}

func TestADeadTokenGivesAWholeNewKubeconfig(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := p.Create(clusterType, demo())
	for name, kill := range map[string]func(key string){
		"deleted":  r.Delete,
		"disabled": func(key string) { r.Edit(key, func(o map[string]any) { o["enabled"] = false }) },
		"expired":  func(string) { r.Advance(31 * 24 * time.Hour) },
	} {
		old := tokenKey(cluster)
		kill(old)
		cluster.Converged(demo())
		if now := tokenKey(cluster); now == old || r.Objects()[now] == nil {
			t.Errorf("%s: the token went from %s to %s", name, old, now)
		}
		holdsOnly(t, r, cluster.State, cluster.ID(), 30*day)
	}
}

func TestAFailingKubeconfigActionBlocksNothing(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusForbidden, http.StatusInternalServerError, http.StatusServiceUnavailable} {
		t.Run(strconv.Itoa(status), func(t *testing.T) {
			t.Parallel()
			r, p := start(t)
			cluster := p.Create(clusterType, demo())
			old := cluster.State["kube_config"]
			r.Delete(tokenKey(cluster))
			r.Inject(standin.Fault{Match: mints, Status: status})
			acctest.Contains(t, cluster.Refresh().Warnings(), "No new kubeconfig", strconv.Itoa(status))
			acctest.Equal(t, "the kubeconfig", cluster.State["kube_config"], old)
			cluster.Destroy()
		})
	}
}

func TestGenerateKubeConfigOffMintsNothing(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	off, sync := demo("generate_kube_config", false), values{"cluster_id": "local", "generate_kube_config": false}
	cluster := p.Resource(clusterType)
	converge(cluster, off)
	converge(p.Resource(syncType), sync)
	acctest.Equal(t, "the data source's", p.Data(clusterType, off).String("kube_config"), "")
	acctest.Equal(t, "the tokens minted", acctest.Count(r.Requests(), mints), 0)

	cluster.Apply(demo())
	acctest.Contains(t, cluster.State.String("kube_config"), "token:")
	acctest.Contains(t, p.Data(clusterType, demo()).String("kube_config"), "token:")
}

func TestTheKubeconfigOfADeletedClusterIsRevokedWithoutTheListOfTokens(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := p.Create(clusterType, demo())
	r.Delete("cluster/" + cluster.ID())
	r.Inject(standin.Fault{Status: 400, Match: acctest.On("GET", "/v3/tokens?")})
	p.Forget()
	var said acctest.Diagnostics
	requests := r.During(func() { said = cluster.TryRefresh() })
	acctest.Contains(t, said.Warnings(), "may be left over")
	acctest.Equal(t, "the revocations", acctest.Count(requests, acctest.On("DELETE", "/tokens/")), 1)
}
