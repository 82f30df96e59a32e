package auth_test

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func forEachDirectory(t *testing.T, test func(t *testing.T, id string)) {
	t.Helper()
	for _, id := range []string{"activedirectory", "openldap", "freeipa"} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			test(t, id)
		})
	}
}

func TestDirectoryIsProvenByALogin(t *testing.T) {
	t.Parallel()
	forEachDirectory(t, func(t *testing.T, id string) {
		r, p := start(t)
		provider := p.Resource(prefix + id)
		errors := provider.TryApply(configOf(id, "test_password", standin.RefusedDirectoryPassword)).Errors()
		if acctest.Contains(t, errors, `refused the login of the test user "tester"`); strings.Contains(errors, standin.RefusedDirectoryPassword) {
			t.Errorf("the error shows the password: %s", errors)
		}
		acctest.Equal(t, "the state and the switch", []any{provider.State == nil, stored(r, id)["enabled"]}, []any{true, false})

		provider.Apply(configOf(id))
		broken := configOf(id, "user_search_filter", "cn=*")
		acctest.Contains(t, provider.TryApply(broken).Errors(), "webhook", "userSearchFilter")
		acctest.Equal(t, "the next plan", provider.Plan(broken).Action, acctest.Update)
	})
}

func TestDirectoryThatIsOnCanBeCleared(t *testing.T) {
	t.Parallel()
	forEachDirectory(t, func(t *testing.T, id string) {
		r, p := start(t)
		provider := p.Create(prefix+id, configOf(id,
			"tls", true, "start_tls", true, "nested_group_membership_enabled", true, "group_search_filter", "(cn=a*)", "labels", values{"team": "a"},
			"access_mode", "required", "allowed_principal_ids", []string{id + "_user://a"}))
		// A setting of Rancher's that the schema lacks.
		r.Edit("authConfig/"+id, func(o map[string]any) { o["userLoginFilter"] = "(active=1)" })
		provider.Refresh()
		cleared := configOf(id, "tls", false, "start_tls", false, "nested_group_membership_enabled", false, "group_search_filter", "", "labels", values{"team": "b"})
		provider.Apply(cleared)
		o := stored(r, id)
		acctest.Equal(t, "the switches", []bool{o.Bool("tls"), o.Bool("starttls"), o.Bool("nestedGroupMembershipEnabled"), o.Bool("enabled")}, []bool{false, false, false, true})
		acctest.Equal(t, "what was cleared", []any{o.String("groupSearchFilter"), len(o.Strings("allowedPrincipalIds"))}, []any{"", 0})
		acctest.Equal(t, "the rest", []string{o.String("userLoginFilter"), o.String("labels.team")}, []string{"(active=1)", "b"})
		provider.Converged(cleared)
	})
}

func TestWhatADirectoryLacksOrAddsIsNoChange(t *testing.T) {
	t.Parallel()
	forEachDirectory(t, func(t *testing.T, id string) {
		r, p := start(t)
		config := configOf(id, "nested_group_membership_enabled", true, "annotations", values{"team": "a"})
		before := stored(r, id).StringMap("annotations")
		p.Create(prefix+id, config).Converged(config)
		acctest.Equal(t, "the number of annotations", len(stored(r, id).StringMap("annotations")), len(before)+1)
	})
}

func TestTestingADirectoryLeavesNoSession(t *testing.T) {
	t.Parallel()
	forEachDirectory(t, func(t *testing.T, id string) {
		for _, version := range []string{"2.12", "2.15", standin.ExtOnly} {
			onAVirtualClock(t, standin.Options{Version: version}, func(t *testing.T, r *acctest.Rancher) {
				me, err := identity.CurrentUser(t.Context(), r.Admin())
				acctest.Must(t, err)
				// The admin once set the directory up in a browser.
				for name, description := range map[string]string{"token-ldap": "Token via LDAP Configuration", "token-ad": "Token via AD Configuration"} {
					r.Put("token", name, map[string]any{"userId": me["id"], "description": description, "authProvider": id})
				}
				time.Sleep(time.Minute)
				before := r.Tokens(me.String("id"))
				provider := r.Provider().Create(prefix+id, configOf(id))
				acctest.Equal(t, "the tokens and sessions", r.Tokens(me.String("id")), before)

				r.Inject(standin.Fault{Match: acctest.On("POST", "testAndApply"), Times: 2, Reset: true, After: true})
				acctest.Equal(t, "the warnings", provider.Apply(configOf(id, "port", 636)).Warnings(), "")
				acctest.Equal(t, "the tokens and sessions after lost answers", r.Tokens(me.String("id")), before)
			})
		}
	})
}
