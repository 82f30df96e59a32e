package bench_test

import (
	"fmt"
	"slices"

	"terraform-provider-rancher2/test/kit/acctest"
)

const objectsPerTeam = 7

// onboarding is testdata/onboarding.tf over the plugin protocol, for sizes at which Terraform's own work would hide the provider's.
type onboarding struct {
	rancher *acctest.Rancher
	teams   [][]object
}

type object struct {
	*acctest.Resource
	config acctest.Values
}

// each is one run of Terraform: a new provider, and ten teams at a time.
func (o *onboarding) each(work func(p *acctest.Provider, i int)) {
	p := o.rancher.Provider()
	acctest.TenAtATime(len(o.teams), func(i int) {
		for _, made := range o.teams[i] {
			made.Provider = p
		}
		work(p, i)
	})
}

func (o *onboarding) apply() {
	o.each(func(p *acctest.Provider, i int) { o.teams[i] = team(p, fmt.Sprint("team-", i)) })
}

func (o *onboarding) plan() {
	o.each(func(_ *acctest.Provider, i int) {
		for _, made := range o.teams[i] {
			made.Converged(made.config)
		}
	})
}

func (o *onboarding) destroy() {
	o.each(func(_ *acctest.Provider, i int) {
		for _, made := range slices.Backward(o.teams[i]) {
			made.Destroy()
		}
	})
}

func team(p *acctest.Provider, name string) []object {
	var all []object
	create := func(typeName string, config acctest.Values) acctest.Values {
		all = append(all, object{p.Create("rancher2_"+typeName, config), config})
		return all[len(all)-1].State
	}
	password := "password-of-" + name
	user := create("user", acctest.Values{"username": name, "name": name, "password": password})["id"]
	create("global_role_binding", acctest.Values{"global_role_id": "user-base", "user_id": user})
	token := create("custom_user_token", acctest.Values{"username": name, "password": password, "description": name, "ttl": 3600})["token"]
	project := create("project", acctest.Values{"cluster_id": "local", "name": name})["id"]
	create("project_role_template_binding", acctest.Values{"name": name, "project_id": project, "role_template_id": "project-member", "user_id": user})
	create("namespace", acctest.Values{"name": name, "project_id": project})
	create("secret_v2", acctest.Values{"cluster_id": "local", "namespace": name, "name": "token", "data": acctest.Values{"token": token}})
	return all
}
