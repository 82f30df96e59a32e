package identity_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestUserPasswordIsSetOnlyWhenItChanges(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	config := acctest.Values{"username": "newcomer", "password": "the-first-password", "must_change_password": true}
	user := r.Provider().Create("rancher2_user", config)
	flag := func() any { return r.Objects()["user/"+user.ID()]["mustChangePassword"] }

	// The person logs in and chooses a password.
	chosen := identity.Account{Username: "newcomer", Password: `a "chosen" \ password`}
	setPassword(t, r, user.ID(), chosen.Password)
	r.Edit("user/"+user.ID(), func(stored map[string]any) { stored["mustChangePassword"] = false })
	r.NewToken(chosen, "")
	user.Converged(config)

	config["name"] = "Renamed"
	user.Apply(config)
	r.NewToken(chosen, "")
	acctest.Equal(t, "the flag after a rename", flag(), false)

	config["password"] = "the-second-password"
	user.Apply(config)
	r.NewToken(identity.Account{Username: "newcomer", Password: "the-second-password"}, "")
	acctest.Equal(t, "the flag after a new password", flag(), true)

	config["password"] = "short"
	acctest.Contains(t, user.TryApply(config).Errors(), "422")
	acctest.Equal(t, "the stored password", user.State["password"], "the-second-password")
}

func TestUserLeavesTheStateOnlyWhenGone(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	user := r.Provider().Create("rancher2_user", acctest.Values{"username": "kept", "password": "a-long-password"})
	acctest.Equal(t, "the requests of a refresh", len(r.During(func() { user.Refresh() })), 1)

	for _, fault := range []standin.Fault{{Status: 404, Body: "<html/>"}, {Status: 403, Body: "<html/>"}, {Status: 200, Body: "{}"}} {
		fault.Match, fault.Times = acctest.On("GET", "/users"), 1
		r.Inject(fault)
		acctest.Contains(t, user.TryRefresh().Errors(), user.ID())
	}
	_, stranger := r.NewUser()
	user.Provider = r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(stranger, "")).Provider()
	acctest.Contains(t, user.Refresh().Warnings(), "kept as it is")
	acctest.Contains(t, user.TryDestroy().Errors(), "403")

	user.Provider = r.Provider()
	r.Delete("user/" + user.ID())
	user.Refresh()
	acctest.Equal(t, "the state", user.State, nil)
}

func TestAKeyThatLooksLikeRanchersIsRemovedOnlyIfTheUserSetIt(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	config := acctest.Values{"username": "keys", "password": "a-long-password", "annotations": map[string]string{"team.rancher.io/mine": "1", "plain": "1"}}
	user := r.Provider().Create("rancher2_user", config)
	r.Edit("user/"+user.ID(), func(stored map[string]any) {
		wire.Object(stored).ChangeKeys("annotations", nil, map[string]string{"team.rancher.io/theirs": "1"})
	})
	user.Converged(config)

	config["annotations"] = map[string]string{}
	user.Apply(config)
	user.Converged(config)
	left := wire.Object(r.Objects()["user/"+user.ID()]).StringMap("annotations")
	acctest.Equal(t, "the annotations", []string{left["team.rancher.io/mine"], left["plain"], left["team.rancher.io/theirs"]}, []string{"", "", "1"})

	config["annotations"] = map[string]string{"team.cattle.io/late": "1"}
	acctest.Equal(t, "the warnings", user.Apply(config).Warnings(), "")
	user.Converged(config)
}

func TestUserDataSource(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	p := r.Provider()
	for _, username := range []string{"a&b=c", "other"} {
		p.Create("rancher2_user", acctest.Values{"username": username, "password": "a-long-password", "name": "Twin"})
	}
	acctest.Equal(t, "the name", p.Data("rancher2_user", acctest.Values{"username": "a&b=c"})["name"], "Twin")
	for want, config := range map[string]acctest.Values{
		"set username, name or both": {}, "found 2": {"name": "Twin"}, `name "Twin" and username ""`: {"name": "Twin", "is_external": true},
	} {
		_, diags := p.TryData("rancher2_user", config)
		acctest.Contains(t, diags.Errors(), want)
	}
}

func TestATokenForAClusterThatDoesNotExistIsRefused(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	id, account := r.NewUser("admin")
	login := acctest.Values{"cluster_id": "c-typo1", "username": account.Username, "password": account.Password}
	for typeName, config := range map[string]acctest.Values{
		"rancher2_token": {"cluster_id": "c-typo1"}, "rancher2_custom_user_token": login, "rancher2_service_account_token": login,
	} {
		acctest.Contains(t, r.Provider().Resource(typeName).TryApply(config).Errors(), `"c-typo1", and no cluster has that id`)
	}
	acctest.Equal(t, "the tokens and sessions", len(r.Tokens(id)), 0)
}

func TestTokenRenewal(t *testing.T) {
	t.Parallel()
	for _, typeName := range []string{"rancher2_token", "rancher2_custom_user_token"} {
		eachVersion(t, func(t *testing.T, r *acctest.Rancher) {
			config := acctest.Values{"ttl": 3600}
			if _, account := r.NewUser("user-base"); typeName != "rancher2_token" {
				config["username"], config["password"] = account.Username, account.Password
			}
			token := r.Provider().Create(typeName, config)
			first := token.State["token"]
			config["renew"] = false
			token.Apply(config)
			r.Advance(2 * time.Hour)
			token.Converged(config)
			acctest.Equal(t, "the token and its state", []any{token.State["token"], token.State["expired"]}, []any{first, true})

			for _, config["renew"] = range []any{acctest.Unknown, true} {
				acctest.Equal(t, "the action", token.Plan(config).Action, acctest.Replace)
			}
			token.Apply(config)
			token.Converged(config)

			imported := r.Provider().Import(typeName, token.State.String("token"))
			if imported.Apply(config); imported.State["token"] != token.State["token"] || token.State["token"] == first {
				t.Errorf("%s: the tokens were %v, %v and %v", typeName, first, token.State["token"], imported.State["token"])
			}
			config["ttl"] = 7200
			acctest.Equal(t, "the action for a new ttl", imported.Plan(config).Action, acctest.Replace)
		})
	}
}

func TestAStateWithACappedTTLSatisfiesTheConfiguration(t *testing.T) {
	t.Parallel()
	eachVersion(t, func(t *testing.T, r *acctest.Rancher) {
		r.Provider().Create("rancher2_setting", acctest.Values{"name": "auth-token-max-ttl-minutes", "value": "1440"})
		token := r.Provider().Create("rancher2_token", acctest.Values{})
		if token.State.Int("ttl") != 86400 || token.State.String("expires_at") == "" {
			t.Errorf("the real lifetime does not show: %v, %v", token.State["ttl"], token.State["expires_at"])
		}
		for ttl, want := range map[any]acctest.Action{nil: acctest.NoOp, 0: acctest.NoOp, 31536000: acctest.NoOp, 3600: acctest.Replace} {
			acctest.Equal(t, "the action", token.Plan(acctest.Values{"ttl": ttl}).Action, want)
		}
	})
}

func TestCustomUserTokenSurvivesAChangedPasswordAndADeletedUser(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	id, account := r.NewUser()
	config := acctest.Values{"username": account.Username, "password": account.Password, "cluster_id": "local", "labels": map[string]string{"a": "1"}}
	kept, lost := r.Provider().Create("rancher2_custom_user_token", config), r.Provider().Create("rancher2_custom_user_token", config)
	setPassword(t, r, id, "another-password")
	config["labels"] = map[string]string{"a": "2"}
	kept.Apply(config)
	kept.Converged(config)
	kept.Destroy()
	acctest.Equal(t, "the tokens and sessions", r.Tokens(id), []string{lost.ID()})

	acctest.Must(t, identity.Users(r.Admin()).Delete(t.Context(), id))
	r.Settle()
	lost.Refresh()
	acctest.Equal(t, "the state", lost.State, nil)
}

func TestSettingAdoptsAndRestores(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	const name = "password-min-length"
	r.Edit("setting/"+name, func(stored map[string]any) { stored["labels"] = map[string]any{"theirs": "1"} })
	p := r.Provider()
	value := func() any { return p.Data("rancher2_setting", acctest.Values{"name": name})["value"] }

	setting := p.Create("rancher2_setting", acctest.Values{"name": name, "value": "16"})
	acctest.Equal(t, "the value and labels", []any{value(), setting.State["labels"]}, []any{"16", map[string]string{"theirs": "1"}})
	empty := acctest.Values{"name": name, "value": ""}
	setting.Apply(empty)
	setting.Converged(empty)
	setting.Apply(acctest.Values{"name": name, "value": "20"})
	setting.Destroy()
	acctest.Equal(t, "the value after the destroy", value(), "12")
}

func TestGlobalRoleBindingSubjects(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	id, _ := r.NewUser()
	p := r.Provider()
	config := acctest.Values{"global_role_id": "user-base", "user_principal_id": "local://" + id}
	binding := p.Create("rancher2_global_role_binding", config)
	binding.Converged(config)
	acctest.Equal(t, "the user", p.Data("rancher2_global_role_binding", acctest.Values{"name": binding.ID()})["user_id"], id)

	for want, config := range map[string]acctest.Values{
		"no user has the principal":    {"global_role_id": "user-base", "user_principal_id": "local://nobody"},
		"trimspace()":                  {"global_role_id": "user-base", "group_principal_id": "github_team://1\n2"},
		"set user_id, ":                {"global_role_id": "user-base"},
		"no global role":               {"global_role_id": "none", "user_id": id},
		"not the display name":         {"global_role_id": "User Base", "user_id": id},
		"for a user or for a group":    {"global_role_id": "user-base", "user_id": id, "group_principal_id": "github_team://1"},
		`with the id "` + binding.ID(): {"global_role_id": "user", "user_id": id, "name": binding.ID()},
	} {
		if errors := p.Resource("rancher2_global_role_binding").TryApply(config).Errors(); !strings.Contains(errors, want) {
			t.Errorf("%q is not in %q", want, errors)
		}
	}
}

func TestANameThatRancherTakesForAnIDEarnsAWarning(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	id, account := r.NewUser()
	r.Put("user", "jo", acctest.Values{"username": "joanna"})
	for _, c := range []struct {
		typeName string
		config   acctest.Values
		warns    bool
	}{
		{"rancher2_global_role_binding", acctest.Values{"global_role_id": "user", "user_id": id}, false},
		{"rancher2_global_role_binding", acctest.Values{"global_role_id": "user", "user_id": "jo"}, false},
		{"rancher2_token", acctest.Values{"cluster_id": "local"}, false},
		// A standard user cannot tell a missing cluster from a hidden one.
		{"rancher2_custom_user_token", acctest.Values{"cluster_id": "production", "username": account.Username, "password": account.Password}, true},
	} {
		warnings := r.Provider().Resource(c.typeName).Apply(c.config).Warnings()
		acctest.Equal(t, fmt.Sprint("whether there is a warning for ", c.config), strings.Contains(warnings, "must be an id"), c.warns)
	}
}
