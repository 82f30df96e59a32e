package faults_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func inMemory(t *testing.T) *acctest.Rancher {
	t.Helper()
	return acctest.StandIn(t, standin.Options{InMemory: true})
}

func connectedCluster(r *acctest.Rancher, p *acctest.Provider, name string) string {
	id := p.Create("rancher2_cluster", values{"name": name}).ID()
	r.ConnectCluster(id, "k3s")
	r.Settle()
	return id
}

// tenAtATime works as Terraform does, in order, and returns when each job ended.
func tenAtATime(jobs int, work func(i int)) []time.Duration {
	started, ended, slots := time.Now(), make([]time.Duration, jobs), make(chan struct{}, 10)
	var group sync.WaitGroup
	for i := range jobs {
		slots <- struct{}{}
		group.Go(func() {
			work(i)
			ended[i] = time.Since(started)
			<-slots
		})
	}
	group.Wait()
	return ended
}

func TestADeadClusterDoesNotHoldUpTheOthers(t *testing.T) {
	t.Parallel()
	// One type of each half, and one of the API that holds a request longest.
	for _, typeName := range []string{"rancher2_secret_v2", "rancher2_config_map_v2", "rancher2_namespace"} {
		inBubble(t, func(t *testing.T) {
			// The dead cluster's resources come first, and take every slot three times over.
			const last = 30
			r := inMemory(t)
			p := r.Provider()
			dead, live := connectedCluster(r, p, "dead"), connectedCluster(r, p, "live")
			config := func(i int, value string) values {
				cluster := map[bool]string{false: dead, true: live}[i == last]
				if typeName == "rancher2_namespace" {
					return values{"project_id": cluster + ":", "name": fmt.Sprint("n", i), "labels": values{"key": value}}
				}
				return values{"cluster_id": cluster, "name": fmt.Sprint("n", i), "labels": values{"key": value}, "data": values{"key": value}}
			}
			var all []*acctest.Resource
			for i := range last + 1 {
				all = append(all, p.Create(typeName, config(i, "before")))
			}
			r.KillCluster(dead)

			said := make([]acctest.Diagnostics, len(all))
			if took := tenAtATime(len(all), func(i int) { said[i] = all[i].TryRefresh() })[last]; took > 11*time.Second {
				t.Errorf("the live cluster was refreshed after %s", took)
			}
			for i, instance := range all[:last] {
				acctest.Equal(t, "the errors and the data", []any{said[i].Errors(), instance.State.StringMap("labels")["key"]}, []any{"", "before"})
				acctest.Contains(t, said[i].Warnings(), "not connected", dead)
			}
			importID := map[bool]string{false: ".default/n0", true: ".n0"}[typeName == "rancher2_namespace"]
			acctest.Contains(t, p.Resource(typeName).TryImport(dead+importID).Errors(), "has been away")

			p.Forget()
			update := func(i int) { said[i] = all[i].TryApply(config(i, "after")) }
			if took := tenAtATime(2, func(i int) { update(i * last) })[1]; took > time.Second {
				t.Errorf("beside a free slot, the live cluster was updated after %s", took)
			}
			p.Forget()
			if took := tenAtATime(len(all), update)[last]; took > 11*time.Minute {
				t.Errorf("the live cluster's turn came after %s, which is more than one timeout", took)
			}
			acctest.Contains(t, said[last-1].Errors(), "has been away", dead)

			r.ConnectCluster(dead, "k3s")
			all[0].Apply(config(0, "after"))
			all[last].Converged(config(last, "after"))
		})
	}
}

func TestAnObjectThatCannotBeReadIsNotImported(t *testing.T) {
	t.Parallel()
	for _, legacy := range []string{"", "all"} {
		r := acctest.StandIn(t).WithEnv(catalog.Switch, legacy)
		id, _ := r.NewUser()
		user := r.Provider().Import("rancher2_user", id)
		r.Inject(standin.Fault{Status: 403})
		acctest.Contains(t, user.Provider.Resource("rancher2_user").TryImport(id).Errors(), "403")
		acctest.Contains(t, user.Refresh().Warnings(), "Not refreshed")
	}
}

// The sweep interrupts at each request. This interrupts in the pauses between them, and in the queues for a login or a lock.
func TestCtrlCEndsEveryWait(t *testing.T) {
	t.Parallel()
	chart := values{"cluster_id": "local", "namespace": "web", "name": "web", "repo_name": "rancher-charts", "chart_name": "scn-web"}
	for name, c := range map[string]struct {
		typeName string
		config   values
		// hold is the fault that keeps the create waiting. Without one it is Rancher's slow controllers.
		hold    *standin.Fault
		inState bool
	}{
		"a driver":         {"rancher2_node_driver", values{"name": "d", "url": "https://example.test/d", "active": true, "builtin": false}, nil, true},
		"a catalog":        {"rancher2_catalog_v2", values{"cluster_id": "local", "name": "c", "url": "https://charts.example.test"}, nil, true},
		"Helm":             {"rancher2_app_v2", chart, nil, true},
		"a cluster":        {"rancher2_cluster", values{"name": "c"}, nil, true},
		"a cluster_v2":     {"rancher2_cluster_v2", values{"name": "edge", "kubernetes_version": "v1.33.1+k3s1"}, nil, true},
		"confirmations":    {"rancher2_cluster_sync", values{"cluster_id": "local", "state_confirm": 100}, nil, false},
		"a Retry-After":    {"rancher2_global_role", values{"name": "r"}, &standin.Fault{Status: 429, Header: map[string][]string{"Retry-After": {"100"}}}, false},
		"a lock":           {"rancher2_token", values{"description": "same"}, &standin.Fault{Hang: true}, false},
		"a shared login":   {serviceAccountToken, values{"username": "admin", "password": "first-boot-password"}, &standin.Fault{Hang: true}, false},
		"a feature's turn": {"rancher2_feature", values{"name": "harvester", "value": false}, &standin.Fault{Status: 503}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inBubble(t, func(t *testing.T) {
				r := acctest.StandIn(t, standin.Options{InMemory: true, Lag: time.Hour})
				p, instances := r.Provider(), 1
				if c.hold != nil {
					instances = 6
					defer r.Inject(*c.hold)()
				}
				const after = 20 * time.Second
				ctx, interrupt := context.WithCancel(t.Context())
				defer time.AfterFunc(after, interrupt).Stop()
				p.Context = func() context.Context { return ctx }
				ended := tenAtATime(instances, func(int) {
					instance := p.Resource(c.typeName)
					acctest.Contains(t, instance.TryApply(c.config).Errors(), "canceled")
					acctest.Equal(t, "whether it is in the state", instance.State != nil, c.inState)
				})
				for _, took := range ended {
					if took < after || took > after+2*time.Second {
						t.Errorf("it returned %s after Ctrl-C", took-after)
					}
				}
			})
		})
	}
}
