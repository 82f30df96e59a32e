package faults_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// teams is five objects a team, of both halves.
func teams(n int, note string) string {
	return fmt.Sprintf(`
resource "rancher2_user" "team" {
  count    = %[1]d
  username = "team-${count.index}"
  name     = %[2]q
  password = "canary-password-%[2]s"
}
resource "rancher2_custom_user_token" "team" {
  count       = %[1]d
  username    = rancher2_user.team[count.index].username
  password    = rancher2_user.team[count.index].password
  description = "ci"
}
resource "rancher2_project" "team" {
  count       = %[1]d
  cluster_id  = "local"
  name        = "team-${count.index}"
  description = %[2]q
}
resource "rancher2_namespace" "team" {
  count      = %[1]d
  project_id = rancher2_project.team[count.index].id
  name       = "team-${count.index}"
}
resource "rancher2_secret_v2" "team" {
  count      = %[1]d
  cluster_id = "local"
  namespace  = rancher2_namespace.team[count.index].name
  name       = "db"
  data       = { password = "canary-secret-%[2]s" }
}
`, n, note)
}

func counts(r *acctest.Rancher) map[string]int {
	r.Settle()
	found := map[string]int{}
	for key := range r.Objects() {
		if name := typeOf(key); name == "user" || name == "token" || name == "project" || name == "namespace" || strings.HasSuffix(key, "/db") {
			found[name]++
		}
	}
	return found
}

func eachOf(n int) map[string]int {
	return map[string]int{"user": n, "token": n, "project": n, "namespace": n, "secret": n}
}

// The first try of every write meets a fault that is retried, each kind in turn.
func TestTheCLIRidesOutFaults(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	before, w := counts(r), r.Workspace()
	var seen sync.Map
	var turn atomic.Int64
	var quick []kind
	for _, k := range kinds() {
		if k.retried && !k.fault.Hang && k.outage == 0 {
			quick = append(quick, k)
		}
	}
	hits := make([]atomic.Int64, len(quick))
	for i, k := range quick {
		k.fault.Match = func(request acctest.Request) bool {
			if request.Method == "GET" || int(turn.Load())%len(quick) != i {
				return false
			}
			if _, again := seen.LoadOrStore(request.Method+request.Path+request.Query+request.UserID+string(request.Body), true); again {
				return false
			}
			turn.Add(1)
			hits[i].Add(1)
			return true
		}
		r.Inject(k.fault)
	}
	w.Config(teams(2, "one")).Apply()
	acctest.Equal(t, "what the apply made", minus(counts(r), before), eachOf(2))
	w.Config(teams(2, "two")).Apply()
	w.Converged()
	w.Destroy()
	acctest.Equal(t, "what is left", counts(r), before)
	for i, k := range quick {
		if hits[i].Load() == 0 {
			t.Errorf("%s was never tried", k.name)
		}
	}
}

func TestTheCLIShowsNoSecretInATrace(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	w := r.WithEnv("TF_LOG", "TRACE", "RANCHER_CLIENT_DEBUG", "true").Workspace().Config(teams(1, "one"))
	var seen sync.Map
	r.Inject(standin.Fault{Status: 429, Echo: true, Match: func(request acctest.Request) bool {
		_, again := seen.LoadOrStore(request.Method+request.Path, true)
		return !again
	}})
	shown := w.Apply()
	r.Inject(standin.Fault{Status: 422, Echo: true, Match: func(request acctest.Request) bool {
		return request.Method != "GET" && (strings.Contains(request.Path, "/users") || strings.Contains(request.Path, "/secrets"))
	}})
	failed, _ := w.Config(teams(1, "two")).Try("apply", "-auto-approve")
	acctest.Contains(t, failed, "Cannot update rancher2_secret_v2", "Cannot update rancher2_user", "(hidden)", "Rancher request")
	for line := range strings.Lines(shown + failed) {
		if strings.Contains(line, "canary-") || strings.Contains(line, base64.StdEncoding.EncodeToString([]byte("canary-secret-o"))) || tokenSecret.MatchString(line) {
			t.Errorf("a secret shows: %s", line)
		}
	}
}

// The provider is served by this process, so `make race` covers it.
func TestFiftyAtATime(t *testing.T) {
	t.Parallel()
	const n = 25
	r := acctest.StandIn(t)
	before := counts(r)
	// The first creates are held until fifty of them are under way.
	var waiting atomic.Int64
	full := make(chan struct{})
	r.OnRequest(func(request acctest.Request) {
		if request.Method == "POST" && (request.Path == "/v3/users" || request.Path == "/v3/projects") {
			if waiting.Add(1) == 2*n {
				close(full)
			}
			select {
			case <-full:
			case <-t.Context().Done():
			}
		}
	})
	w := r.Workspace().InProcess().Config(teams(n, "one"))
	w.Apply("-parallelism=50")
	acctest.Equal(t, "what the apply made", minus(counts(r), before), eachOf(n))
	w.Converged("-parallelism=50")
	w.Run("destroy", "-auto-approve", "-parallelism=50")
	acctest.Equal(t, "what is left", counts(r), before)
}
