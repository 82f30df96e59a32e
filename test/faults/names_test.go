package faults_test

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
)

// disguises are texts that a careless URL would turn into the given name or id.
func disguises(text string) []string {
	last := len(text) - 1
	return []string{
		text + "?x=1", text + "#x", text + "/", "x/../" + text, text + "/x/..", text + " x", "..",
		fmt.Sprintf("%s%%%02x", text[:last], text[last]),
	}
}

// Beside a real object, a disguise of its name, of its id, or of an id that it refers to must never reach it.
func TestAwkwardNamesAndIDsStayText(t *testing.T) {
	t.Parallel()
	for _, s := range firstWalks(subjects(*everything)) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.play(t, func(sc *scene) {
				if sc.ephemeral {
					sc.disguisedArguments(func(config values) bool {
						_, diags := sc.provider.TryOpen(sc.typeName, config)
						return diags.Errors() == ""
					})
					return
				}
				victim := sc.provider.Create(sc.typeName, sc.first)
				sc.rest()
				sc.disguisedIDs(victim)
				sc.disguisedNames(victim)
				sc.rest()
				victim.Converged(sc.first)
			})
		})
	}
}

// references are the arguments that name another object.
func references() []string {
	return []string{"cluster_id", "project_id", "repo_name"}
}

func (sc *scene) disguisedArguments(reaches func(values) bool) {
	for _, name := range references() {
		// A token's scope is stored as it is given, and is part of no URL.
		if sc.first.String(name) == "" || strings.HasSuffix(sc.typeName, "_token") {
			continue
		}
		for _, disguise := range disguises(sc.first.String(name)) {
			if reaches(acctest.With(sc.first, name, disguise)) {
				sc.t.Errorf("%s = %q was taken for an object", name, disguise)
			}
		}
	}
}

func (sc *scene) disguisedNames(victim *acctest.Resource) {
	try := func(config values) *acctest.Resource {
		other := sc.provider.Resource(sc.typeName)
		sc.plainPaths(sc.rancher.During(func() { other.TryApply(config) }))
		return other
	}
	sc.disguisedArguments(func(config values) bool { return try(config).State != nil })
	for _, name := range []string{"name", "generate_name", "username", "namespace", "namespace_id"} {
		if sc.first.String(name) == "" {
			continue
		}
		for _, disguise := range disguises(sc.first.String(name)) {
			other := try(acctest.With(sc.first, name, disguise))
			if other.State == nil {
				continue
			}
			if other.Refresh(); other.ID() == victim.ID() || other.State != nil && other.State.String(name) != disguise {
				sc.t.Fatalf("%s = %q gave %q, with the %s %q", name, disguise, other.ID(), name, other.State.String(name))
			}
			other.Destroy()
		}
	}
}

func (sc *scene) disguisedIDs(victim *acctest.Resource) {
	if sc.importID != nil {
		importID, secret := sc.importID(victim.State), ""
		if importID == victim.State.String("token") {
			importID, secret = victim.ID(), strings.TrimPrefix(importID, victim.ID())
		}
		for _, disguise := range disguises(importID) {
			disguise += secret
			imported := sc.provider.Resource(sc.typeName)
			sc.plainPaths(sc.rancher.During(func() { imported.TryImport(disguise) }))
			if imported.ID() == victim.ID() || imported.State != nil && imported.Plan(sc.first).Action == acctest.NoOp {
				sc.t.Errorf("importing %q gave %q", disguise, imported.ID())
			}
		}
	}
	own := sc.rancher.During(func() { victim.Refresh() })[0].Path
	for _, disguise := range disguises(victim.ID()) {
		other := *victim
		other.State = acctest.With(victim.State, "id", disguise)
		requests := sc.rancher.During(func() { other.TryRefresh() })
		sc.plainPaths(requests)
		if sc.foundByID() && slices.ContainsFunc(requests, func(r acctest.Request) bool { return r.Path == own }) {
			sc.t.Errorf("reading %q asked for %s", disguise, own)
		}
	}
}

// foundByID is false for the types that find their object by a fixed name, or by another attribute.
func (sc *scene) foundByID() bool {
	return !strings.HasPrefix(sc.typeName, "rancher2_auth_config_") &&
		!slices.Contains([]string{"rancher2_bootstrap", "rancher2_manifest_set", "rancher2_custom_user_token", serviceAccountToken}, sc.typeName)
}

// plainPaths fails on a request that a server would resolve to another path, or that has a query which nobody meant.
func (sc *scene) plainPaths(requests []acctest.Request) {
	for _, request := range requests {
		query, err := url.ParseQuery(request.Query)
		if path.Clean(request.Path) != request.Path || err != nil || query.Has("x") {
			sc.t.Errorf("%s %s?%s", request.Method, request.Path, request.Query)
		}
	}
}

func TestAwkwardTextInAFilterFindsOnlyItsOwn(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	p, roles := r.Provider(), r.Admin().Management("globalRoles")
	for _, name := range append(disguises("ops"), "ops", "ops&name=x", "ops+x") {
		role, err := roles.Create(t.Context(), wire.Object{"name": name})
		acctest.Must(t, err)
		acctest.Equal(t, "the id of "+name, p.Data("rancher2_global_role", values{"name": name})["id"], role["id"])
	}
}
