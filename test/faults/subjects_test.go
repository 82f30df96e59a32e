package faults_test

import (
	"io"
	"log"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

const (
	serviceAccountToken = "rancher2_service_account_token"
	nodePool            = "rancher2_node_pool"
)

func TestMain(m *testing.M) {
	// The SDK logs every plan there.
	log.SetOutput(io.Discard)
	debug.SetGCPercent(400)
	os.Exit(m.Run())
}

// subject is one way to use one type.
type subject struct {
	name, typeName string
	// walk counts a sample's walks, which differ in their attributes and not in their requests.
	walk            int
	ephemeral, twin bool
	options         standin.Options
	// prepare makes what the type needs, and fills in the configurations.
	prepare func(*scene)
}

// scene is a subject on a Rancher of its own.
type scene struct {
	subject
	t        *testing.T
	rancher  *acctest.Rancher
	provider *acctest.Provider
	// first is the configuration to create, and second the one to update to.
	first, second values
	// unmarked is set where a token can carry no marker: on v3, with a user's description, and with no admin to mend that.
	unmarked bool
	// importID is nil for a type that cannot be imported.
	importID func(state values) string
}

// inBubble runs a test on a virtual clock that starts at the real time.
func inBubble(t *testing.T, test func(*testing.T)) {
	t.Helper()
	now := time.Now()
	acctest.KeyPair()
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(now))
		test(t)
	})
}

func (s subject) play(t *testing.T, test func(*scene)) {
	t.Helper()
	inBubble(t, func(t *testing.T) {
		s.options.InMemory = true
		sc := &scene{subject: s, t: t, rancher: acctest.StandIn(t, s.options)}
		if s.twin {
			sc.rancher = sc.rancher.WithEnv(catalog.Switch, "all")
		}
		sc.provider = sc.rancher.Provider()
		s.prepare(sc)
		test(sc)
	})
}

// subjects has every walk of every type, and with twins the SDK's twin of each ported one.
func subjects(twins bool) []subject {
	all := unwalked()
	for _, sample := range samples.All() {
		for n := range sample.Walks() {
			s := subject{name: sample.Name(), typeName: sample.Type, walk: n, options: sample.Options, prepare: func(sc *scene) {
				walk := sample.Walk(sc.t, sc.rancher, sc.provider, n)
				sc.first, sc.second = walk.Config(samples.Set), walk.Config(samples.Changed)
				if sample.Type == "rancher2_feature" {
					// A destroy leaves a feature as it is, so the next life would find the other keys.
					sc.second = acctest.With(sc.second, "labels", sc.first["labels"], "annotations", sc.first["annotations"])
				}
				if strings.HasSuffix(sample.Type, "_token") && sample.Type != "rancher2_cluster_registration_token" {
					sc.importID = wholeToken
				} else if sample.Definition.Import != nil {
					sc.importID = walk.ImportID
				}
			}}
			all = append(all, s)
			if twins && slices.Contains(catalog.Types(catalog.Ported), s.typeName) {
				s.name, s.twin = s.name+"/twin", true
				all = append(all, s)
			}
		}
	}
	return all
}

func wholeToken(state values) string { return state.String("token") }

func firstWalks(all []subject) []subject {
	return slices.DeleteFunc(all, func(s subject) bool { return s.walk > 0 })
}

// unwalked is what test/kit/samples has no walk for.
func unwalked() []subject {
	token := func(scope any, admin bool) func(*scene) {
		return func(sc *scene) {
			var roles []string
			if sc.options.Version == standin.ExtOnly {
				roles = []string{"user-base"}
			}
			_, account := sc.rancher.NewUser(roles...)
			sc.unmarked = !admin && !sc.ephemeral && roles == nil
			if !admin {
				sc.provider = sc.rancher.WithEnv("RANCHER_TOKEN_KEY", "").Provider()
			}
			sc.first = values{"username": account.Username, "password": account.Password, "cluster_id": scope}
			if !sc.ephemeral {
				sc.first["description"] = "ci"
			}
			// A rotation.
			sc.second = acctest.With(sc.first, "ttl", 7200)
			sc.importID = wholeToken
		}
	}
	return []subject{
		{name: serviceAccountToken + "/alone", typeName: serviceAccountToken, prepare: token(nil, false)},
		{name: serviceAccountToken + "/scoped", typeName: serviceAccountToken, prepare: token("local", false)},
		{name: serviceAccountToken + "/by-admin", typeName: serviceAccountToken, prepare: token("local", true)},
		{name: serviceAccountToken + "/ephemeral", typeName: serviceAccountToken, ephemeral: true, prepare: token(nil, false)},
		{name: serviceAccountToken + "/ephemeral-scoped", typeName: serviceAccountToken, ephemeral: true, prepare: token("local", false)},
		{name: serviceAccountToken + "/ext", typeName: serviceAccountToken, options: standin.Options{Version: standin.ExtOnly}, prepare: token(nil, false)},
		{name: "rancher2_token/ext", typeName: "rancher2_token", options: standin.Options{Version: standin.ExtOnly}, prepare: func(sc *scene) {
			sc.first, sc.second = values{}, values{"ttl": 7200}
		}},
		{name: "rancher2_token/undescribed", typeName: "rancher2_token", prepare: func(sc *scene) { sc.first, sc.second = values{}, values{"ttl": 7200} }},
		{name: "rancher2_kubeconfig", typeName: "rancher2_kubeconfig", ephemeral: true, prepare: func(sc *scene) { sc.first = values{"cluster_id": "local"} }},
		{name: "rancher2_bootstrap", typeName: "rancher2_bootstrap", prepare: func(sc *scene) {
			sc.provider = sc.rancher.WithEnv("RANCHER_TOKEN_KEY", "").Provider(values{"bootstrap": true})
			sc.first = values{"initial_password": sc.rancher.BootstrapPassword, "password": "seed-password-one"}
			// Back to the first password, so that Rancher can be bootstrapped again.
			sc.second = acctest.With(sc.first, "password", sc.rancher.BootstrapPassword, "token_ttl", 86400, "ui_default_landing", "vue")
		}},
	}
}

func TestEveryTypeHasASubject(t *testing.T) {
	t.Parallel()
	all, schema := subjects(false), acctest.StandIn(t).Provider().Schema
	covered := func(name string, ephemeral bool) bool {
		return slices.ContainsFunc(all, func(s subject) bool { return s.typeName == name && s.ephemeral == ephemeral })
	}
	for name := range schema.ResourceSchemas {
		// No supported Rancher can hold a node pool.
		if !covered(name, false) && name != nodePool {
			t.Errorf("%s has no sample: add one, or add it to unwalked", name)
		}
	}
	for name := range schema.EphemeralResourceSchemas {
		if !covered(name, true) {
			t.Errorf("the ephemeral %s is not in unwalked", name)
		}
	}
}
