package identity_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/acctest"
)

func TestWriteOnlyPasswordIsSetOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	const first, second = "the-first-password", "the-second-password"
	type values = acctest.Values
	for name, c := range map[string]struct {
		before, after values
		action        acctest.Action
		sets          bool
	}{
		"a new value alone":       {values{"password_wo": first, "password_wo_version": 1}, values{"password_wo": second, "password_wo_version": 1}, acctest.NoOp, false},
		"a new version":           {values{"password_wo": first, "password_wo_version": 1}, values{"password_wo": second, "password_wo_version": 2}, acctest.Update, true},
		"a first version":         {values{"password_wo": first}, values{"password_wo": second, "password_wo_version": 1}, acctest.Update, true},
		"the version removed":     {values{"password_wo": first, "password_wo_version": 1}, values{"password_wo": second}, acctest.Update, false},
		"another change":          {values{"password_wo": first}, values{"password_wo": second, "name": "Renamed"}, acctest.Update, false},
		"moved as it is":          {values{"password": first}, values{"password_wo": first, "password_wo_version": 1}, acctest.Update, false},
		"moved and changed":       {values{"password": first}, values{"password_wo": second}, acctest.Update, true},
		"moved back":              {values{"password_wo": first, "password_wo_version": 1}, values{"password": second}, acctest.Update, true},
		"no password any further": {values{"password": first}, values{}, acctest.Update, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := acctest.StandIn(t)
			c.before["username"], c.after["username"] = "robot", "robot"
			user := r.Provider().Create("rancher2_user", c.before)
			acctest.Equal(t, "the action", user.Plan(c.after).Action, c.action)
			calls := acctest.Count(r.During(func() { user.Apply(c.after) }), acctest.On("POST", "setpassword"))
			acctest.Equal(t, "whether the password was set", calls > 0, c.sets)
			r.NewToken(identity.Account{Username: "robot", Password: map[bool]string{false: first, true: second}[c.sets]}, "")
			user.Converged(c.after)
			if state := fmt.Sprint(user.State); c.after["password"] == nil && strings.Contains(state, "-password") {
				t.Errorf("the state holds a password: %s", state)
			}
		})
	}
}

func TestImportedUserKeepsItsPassword(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	id, account := r.NewUser()
	user := r.Provider().Import("rancher2_user", id)
	acctest.Equal(t, "the version", user.State["password_wo_version"], nil)
	user.Converged(acctest.Values{"username": account.Username})
	user.Converged(acctest.Values{"username": account.Username, "password_wo": "not-their-password"})
	user.Apply(acctest.Values{"username": account.Username, "password_wo": "not-their-password", "name": "Renamed"})
	r.NewToken(account, "")
}

func TestPasswordArgumentsThatAreRefused(t *testing.T) {
	t.Parallel()
	user := acctest.StandIn(t).Provider().Resource("rancher2_user")
	for want, config := range map[string]acctest.Values{
		"password or password_wo is required": {},
		"not both":                            {"password": "a-long-password", "password_wo": "a-long-password"},
		"no effect without password_wo":       {"password": "a-long-password", "password_wo_version": 1},
	} {
		config["username"] = "robot"
		acctest.Contains(t, user.TryPlan(config).Diagnostics.Errors(), want)
	}
}
