package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// The requests that calls share are made only among several objects, which the lives of TestSweep do not have.

// sharedTrials is each fault at each of some requests, or a seeded sample of those with every request in it.
func sharedTrials(requests int, picks func(acctest.Request) bool) (trials []trial) {
	random := rand.New(rand.NewPCG(*seed, 0))
	for at := range requests {
		all := kinds()
		random.Shuffle(len(all), func(a, b int) { all[a], all[b] = all[b], all[a] })
		if !*everything {
			all = all[:2]
		}
		for _, k := range all {
			k.fault.Match = picks
			trials = append(trials, trial{k, at})
		}
	}
	return trials
}

// suffer runs work under a trial, and reports whether it was interrupted.
func (tr trial) suffer(t *testing.T, r *acctest.Rancher, p *acctest.Provider, work func()) (interrupted bool) {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	p.Forget()
	p.Context = func() context.Context { return ctx }
	lift := tr.arm(r, interrupt)
	work()
	hit := lift()
	p.Context = t.Context
	switch took := time.Since(hit.when); {
	case hit.request == nil:
		t.Errorf("%s never met request %d", tr.name, tr.at)
	case tr.interrupt && took > 2*time.Second:
		t.Errorf("Ctrl-C at %s took %s", hit.request.Path, took)
	}
	return tr.interrupt
}

func TestSweepOfLists(t *testing.T) {
	t.Parallel()
	shares := func(request acctest.Request) bool {
		return strings.Contains(request.Query, "limit=") || strings.HasSuffix(request.Path, "rulesreviews")
	}
	for _, admin := range []bool{true, false} {
		acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
			p := r.Provider()
			project := p.Create("rancher2_project", values{"cluster_id": "local", "name": "own"}).ID()
			var all []*acctest.Resource
			for i := range 5 {
				all = append(all, p.Create("rancher2_namespace", values{"project_id": project, "name": fmt.Sprint("z", i)}))
			}
			for i := range 14 {
				// Enough for a second page.
				all = append(all, p.Create("rancher2_secret_v2", values{"cluster_id": "local", "namespace": "z0", "name": fmt.Sprintf("s%02d", 20-i), "data": values{"key": "value"}}))
			}
			if !admin {
				user, account := r.NewUser("user")
				p.Create("rancher2_project_role_template_binding", values{"name": "owner", "project_id": project, "role_template_id": "project-owner", "user_id": user})
				p = r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider()
			}
			r.Settle()
			r.Edit("local/secret/z0/s10", func(secret map[string]any) { values(secret).Set("data.key", "b3RoZXI=") })
			r.Delete("local/secret/z0/s09")

			var states []values
			var said string
			plan := func() {
				states, said = nil, ""
				for _, stored := range all {
					instance := *stored
					instance.Provider = p
					diags := instance.TryRefresh()
					states, said = append(states, instance.State), said+diags.Errors()+diags.Warnings()
				}
			}
			p.Forget()
			requests, want := acctest.Count(r.During(plan), shares), states
			if requests < 5 {
				t.Fatalf("only %d requests were shared", requests)
			}
			for _, tr := range sharedTrials(requests, shares) {
				if !tr.suffer(t, r, p, plan) {
					acctest.Equal(t, fmt.Sprintf("the plan with %s at request %d", tr.name, tr.at), []any{said, states}, []any{"", want})
				}
			}
		})
	}
}

func TestSweepOfSharedPolls(t *testing.T) {
	t.Parallel()
	const width = 3
	for _, question := range []string{"uuid_in", "name_in", "?id_in", "projectId_in"} {
		acctest.OnVirtualClock(t, standin.Options{SlowSettling: true, Latency: time.Millisecond}, func(t *testing.T, r *acctest.Rancher) {
			p := r.Provider()
			count := func() int { return len(r.Select(func(key string) bool { return strings.HasPrefix(key, "project/") })) }
			before := count()
			for _, tr := range sharedTrials(1, acctest.On("GET", question)) {
				projects, said := make([]*acctest.Resource, width), make([]acctest.Diagnostics, width)
				interrupted := tr.suffer(t, r, p, func() {
					acctest.TenAtATime(width, func(i int) {
						projects[i] = p.Resource("rancher2_project")
						said[i] = projects[i].TryApply(values{"cluster_id": "local", "name": fmt.Sprint("p", i)})
					})
					time.Sleep(time.Second)
					acctest.TenAtATime(width, func(i int) { said[i] = append(said[i], projects[i].TryDestroy()...) })
				})
				for i, project := range projects {
					if interrupted {
						project.Destroy()
					} else if said[i].Errors()+said[i].Warnings() != "" || project.State != nil {
						t.Errorf("with %s at %s: %s%s", tr.name, question, said[i].Errors(), said[i].Warnings())
					}
				}
				acctest.Equal(t, fmt.Sprintf("the projects after %s at %s", tr.name, question), count(), before)
			}
		})
	}
}
