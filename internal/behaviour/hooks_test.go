package behaviour_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestAUsersPasswordIsSentOnlyWhenItChanges(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t, standin.Options{Lag: -1})
	user := r.Provider().Resource("rancher2_user")
	for _, step := range []struct {
		what   string
		config acctest.Values
		sent   bool
	}{
		{"a create", acctest.Values{"password": "the-password-1"}, true},
		{"another change", acctest.Values{"password": "the-password-1", "description": "a"}, false},
		{"a move to password_wo", acctest.Values{"password_wo": "the-password-1", "description": "b"}, false},
		{"a new value with no version", acctest.Values{"password_wo": "the-password-2", "description": "c"}, false},
		{"a first version", acctest.Values{"password_wo": "the-password-2", "password_wo_version": 1}, true},
		{"the version removed", acctest.Values{"password_wo": "the-password-3", "description": "d"}, false},
		{"a move back to password", acctest.Values{"password": "the-password-4"}, true},
	} {
		sent := false
		for _, request := range r.During(func() { user.Apply(acctest.With(step.config, "username", "ann")) }) {
			sent = sent || strings.Contains(string(request.Body), "the-password-")
		}
		acctest.Equal(t, "whether the password is sent in "+step.what, sent, step.sent)
		acctest.Equal(t, "the password in the state after "+step.what, user.State.String("password"), step.config.String("password"))
	}
}

func TestAccAUserLogsInWithEachWriteOnlyPassword(t *testing.T) {
	t.Parallel()
	r, name := acctest.Any(t), acctest.Name("write-only")
	user := r.Provider().Resource("rancher2_user")
	defer user.TryDestroy()
	for _, step := range []struct {
		config acctest.Values
		works  string
	}{
		{acctest.Values{"password_wo": "the-password-1\n"}, "the-password-1"},
		{acctest.Values{"password_wo": "the-password-2", "description": "no version"}, "the-password-1"},
		{acctest.Values{"password_wo": "the-password-2\n", "password_wo_version": 1}, "the-password-2"},
	} {
		config := acctest.With(step.config, "username", name)
		user.Apply(config)
		user.Converged(config)
		acctest.Equal(t, "the stored password", user.State.String("password"), "")
		login := identity.UserToken{Clients: r.Admin(), Account: identity.Account{Username: name, Password: step.works}}
		acctest.Must(t, login.CheckPassword(t.Context()))
	}
}

func TestAnImmutableConfigMapIsReplacedOnlyForItsData(t *testing.T) {
	t.Parallel()
	config := acctest.Values{"cluster_id": "local", "name": "shop", "immutable": true, "data": acctest.Values{"a": "1"}}
	made := acctest.StandIn(t).Provider().Create("rancher2_config_map_v2", config)
	planFor := func(name string) acctest.Action {
		return made.Plan(acctest.With(config, name, acctest.Values{"a": "2"})).Action
	}
	acctest.Equal(t, "the plan for new data", planFor("data"), acctest.Replace)
	acctest.Equal(t, "the plan for new labels", planFor("labels"), acctest.Update)
}

// A port may store only the planned labels in a create, and this token cannot read its own.
func TestAccAScopedTokenGetsRanchersLabelsInItsFirstRefresh(t *testing.T) {
	t.Parallel()
	r := acctest.Any(t)
	_, account := r.NewUser("user")
	token := r.Provider().Create("rancher2_custom_user_token", acctest.Values{
		"username": account.Username, "password": account.Password, "cluster_id": "local", "labels": acctest.Values{"team": "a"},
	})
	defer token.TryDestroy()
	whole := token.State.StringMap("labels")
	if len(whole) < 2 {
		t.Fatalf("Rancher has added no label to %v", whole)
	}
	token.State["labels"] = map[string]any{"team": "a"}
	token.Refresh()
	acctest.Equal(t, "the labels", token.State.StringMap("labels"), whole)
	acctest.Equal(t, "whether the notes are still there", strings.Contains(token.Private(), "notes"), false)
}
