package identity_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestDirectoryLogins(t *testing.T) {
	t.Parallel()
	// 2.12 has only the older endpoint.
	for _, version := range []string{"2.12", "2.15"} {
		for _, provider := range []string{"activedirectory", "openldap", "FreeIPA"} {
			t.Run(version+"/"+provider, func(t *testing.T) {
				t.Parallel()
				r := acctest.StandIn(t, standin.Options{Version: version})
				r.Edit("authConfig/"+strings.ToLower(provider), func(config map[string]any) { config["enabled"] = true })
				p := r.WithEnv("RANCHER_TOKEN_KEY", "").Provider()
				config := acctest.Values{"username": "Svc-CI", "password": "in-the-directory", "auth_provider": provider}
				token := p.Create(tokenType, config)
				acctest.Equal(t, "the token's provider", r.Objects()["token/"+token.ID()]["authProvider"], strings.ToLower(provider))
				token.Converged(config)
				acctest.Equal(t, "the plan after an import", r.Provider().Import(tokenType, token.State.String("token")).Plan(config).Action, acctest.Update)

				opened := p.Open(tokenType, config)
				acctest.Equal(t, "the ephemeral token's user", opened.Result["user_id"], token.State["user_id"])
				opened.Close()
				acctest.Equal(t, "the user's tokens", r.Tokens(token.State.String("user_id")), []string{token.ID()})

				config["password"] = standin.RefusedDirectoryPassword
				acctest.Contains(t, p.Resource(tokenType).TryApply(config).Errors(), "the password is wrong")
				config["auth_provider"] = nil
				acctest.Equal(t, "the plan for a local user", token.Plan(config).Action, acctest.Replace)
			})
		}
	}
}

func TestLoginToADirectoryThatIsOff(t *testing.T) {
	t.Parallel()
	r := newRobot(t)
	_, diags := r.Provider().TryOpen(tokenType, r.config(acctest.Values{"auth_provider": "openldap"}))
	acctest.Contains(t, diags.Errors(), "has openldap enabled")
}

func (r robot) writeOnly(config acctest.Values, version any) acctest.Values {
	config = config.Clone()
	config["password"], config["password_wo"], config["password_wo_version"] = nil, r.account.Password, version
	return config
}

// laterRun is a provider that has seen no password, and has no credential.
func (r robot) laterRun() *acctest.Provider { return r.WithEnv("RANCHER_TOKEN_KEY", "").Provider() }

func TestMovingToAWriteOnlyPasswordKeepsTheToken(t *testing.T) {
	t.Parallel()
	eachScope(t, func(t *testing.T, r robot, config acctest.Values) {
		token := r.provider.Create(tokenType, config)
		id := token.ID()
		config = r.writeOnly(config, 1)
		config["auth_provider"] = "local"
		acctest.Equal(t, "the warnings", token.Apply(config).Warnings(), "")
		token.Provider = r.laterRun()
		token.Converged(config)
		if strings.Contains(fmt.Sprint(token.State), r.account.Password) {
			t.Error("the state holds the password")
		}
		config["password_wo"], config["password_wo_version"] = "not-the-password", 2
		acctest.Contains(t, token.Apply(config).Warnings(), "the password is wrong")
		acctest.Equal(t, "the user's tokens", r.Tokens(r.id), []string{id})
	})
}

func TestWhatWorksWithoutThePassword(t *testing.T) {
	t.Parallel()
	eachScope(t, func(t *testing.T, r robot, config acctest.Values) {
		config = r.writeOnly(config, nil)
		create := func() *acctest.Resource {
			token := r.provider.Create(tokenType, config)
			token.Provider = r.laterRun()
			return token
		}
		token := create()
		if config["cluster_id"] != nil {
			acctest.Contains(t, token.TryDestroy().Errors(), "scoped to a cluster", "admin's credential")
			token.Provider = r.Provider()
		}
		token.Destroy()
		acctest.Equal(t, "the tokens after a destroy", r.Tokens(r.id), []string{})

		// create_before_destroy: the successor brings the password.
		token = create()
		successor := token.Provider.Create(tokenType, config)
		token.Destroy()
		acctest.Equal(t, "the tokens after a rotation", r.Tokens(r.id), []string{successor.ID()})

		token = create()
		r.Delete("token/" + token.ID())
		acctest.Contains(t, token.Refresh().Warnings(), "the cause is unknown")
		token.Provider = r.Provider()
		token.Refresh()
		acctest.Equal(t, "the state of a revoked token, to an admin", token.State, nil)

		token = create()
		r.Advance(2 * time.Hour)
		token.Refresh()
		acctest.Equal(t, "the plan for an expired token", token.Plan(config).Action, acctest.Replace)
		acctest.Equal(t, "the warnings", token.Apply(config).Warnings(), "")
		token.Converged(config)
	})
}

// With create_before_destroy, the old token's state has only the old password.
func TestPasswordAndTokenRotateTogether(t *testing.T) {
	t.Parallel()
	eachScope(t, func(t *testing.T, r robot, config acctest.Values) {
		token := r.provider.Create(tokenType, config)
		r.change(t, "password", "the-second-password")
		token.Provider = r.laterRun()
		successor := token.Provider.Create(tokenType, acctest.With(config, "password", "the-second-password"))
		acctest.Equal(t, "the warnings", token.Destroy().Warnings(), "")
		acctest.Equal(t, "the tokens and sessions", r.Tokens(r.id), []string{successor.ID()})
		acctest.Contains(t, token.TryApply(config).Errors(), "the password is wrong")
	})
}

func TestARefusedLoginNamesStrayWhiteSpace(t *testing.T) {
	t.Parallel()
	r := newRobot(t)
	for name, value := range map[string]string{"username": " " + r.account.Username, "password": r.account.Password + "\r\n"} {
		errors := r.provider.Resource(tokenType).TryApply(r.config(acctest.Values{name: value})).Errors()
		acctest.Contains(t, errors, "the "+name+" starts or ends with a space or a line break", "trimspace()")
	}
}

func TestAMissingPasswordNamesBothArguments(t *testing.T) {
	t.Parallel()
	p, _ := acctest.Configure(t, nil, nil)
	acctest.Contains(t, p.Resource(tokenType).Validate(acctest.Values{"username": "robot"}).Errors(), "[password,password_wo]")
}
