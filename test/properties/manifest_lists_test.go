package properties_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// buildManifests makes manifests, patches and sets of three kinds, in the namespaces of three projects.
func (e *estate) buildManifests() {
	p := e.rancher.Provider()
	add := func(typeName string, config acctest.Values) {
		config["cluster_id"] = "local"
		e.members = append(e.members, member{p.Create(typeName, config), typeName, config})
	}
	object := func(kind, namespace, name, fields string) string {
		apiVersion, key := "v1", strings.ToLower(kind)
		if kind == "NetworkPolicy" {
			apiVersion, key = "networking.k8s.io/v1", "networking.k8s.io."+key
		}
		e.own = append(e.own, path.Join("local", key, namespace, name))
		return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: %s}, %s}", apiVersion, kind, name, namespace, fields)
	}
	var everywhere []string
	for i := range 3 {
		team := fmt.Sprint("team-", i)
		project := p.Create("rancher2_project", acctest.Values{"cluster_id": "local", "name": team}).ID()
		p.Create("rancher2_namespace", acctest.Values{"name": team, "project_id": project})
		e.projects = append(e.projects, project)
		var here []string
		for n := range 4 {
			name := fmt.Sprint("n", n)
			add("rancher2_manifest", acctest.Values{"manifest": object("ConfigMap", team, name, "data: {key: a}")})
			add("rancher2_manifest", acctest.Values{"manifest": object("NetworkPolicy", team, name, "spec: {podSelector: {}}")})
			add("rancher2_manifest", acctest.Values{"manifest": object("Secret", team, name, ""), "sensitive_fields": "stringData: {key: a}"})
			p.Create("rancher2_config_map_v2", acctest.Values{"cluster_id": "local", "namespace": team, "name": "theirs-" + name, "data": acctest.Values{"key": "a"}})
			add("rancher2_manifest_patch", acctest.Values{"manifest": object("ConfigMap", team, "theirs-"+name, "data: {key: b}")})
			here = append(here, object("ConfigMap", team, "here-"+name, "data: {key: a}"), object("Secret", team, "here-"+name, "stringData: {key: a}"))
			everywhere = append(everywhere, object("ConfigMap", team, "everywhere-"+name, "data: {key: a}"))
		}
		add("rancher2_manifest_set", acctest.Values{"content": strings.Join(here, "\n---\n")})
	}
	add("rancher2_manifest_set", acctest.Values{"content_wo": strings.Join(everywhere, "\n---\n"), "content_wo_version": 1})
}

func TestAPlanOfManifestsFromListsIsThePlanFromSingleReads(t *testing.T) {
	t.Parallel()
	for seed := range *listSeeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
				e := &estate{t: t, rancher: r, random: rand.New(rand.NewPCG(seed, 0))}
				e.buildManifests()
				e.defineOddRoles()
				planner, account := r.NewUser()
				e.planner = planner
				p := r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider()
				for round := range 4 {
					e.meddle()
					if key := pick(e.random, e.own...); e.exists(key) {
						// An object that has left its set is in no list by the set's label.
						r.Edit(key, func(stored map[string]any) { wire.Object(stored).Delete("metadata.labels") })
					}
					e.regrant(round == 0)
					r.Settle()
					e.planManifestsBothWays(p, round == 0)
				}
			})
		})
	}
}

// A set lists its objects by itself, so the single reads are had by refusing every list.
func (e *estate) planManifestsBothWays(p *acctest.Provider, mustSave bool) {
	plan := func() (outcomes [][]any, requests int) {
		p.Forget()
		outcomes = make([][]any, len(e.members))
		made := e.rancher.During(func() {
			acctest.TenAtATime(len(e.members), func(i int) { outcomes[i] = e.members[i].outcome(p) })
		})
		return outcomes, acctest.Count(made, acctest.On("GET", ""))
	}
	lift := e.rancher.InjectOptional(standin.Fault{Status: 403, Match: acctest.On("GET", "limit=")})
	want, singly := plan()
	lift()
	got, listing := plan()
	for i, m := range e.members {
		acctest.Equal(e.t, fmt.Sprint(m.typeName, m.config), got[i], want[i])
	}
	if mustSave && listing > singly/2 {
		e.t.Errorf("the plan took %d reads, and takes %d singly", listing, singly)
	}
}
