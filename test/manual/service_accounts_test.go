package manual_test

import (
	"archive/zip"
	"encoding/base64"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/workloads"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

const (
	firstPassword    = "first-password-of-the-deployer"
	secondPassword   = "second-password-of-the-deployer"
	databasePassword = "password-of-the-database"
	guide            = "guides/service-accounts/"
)

// asAdminByKubeconfig uses the other ephemeral resource in each run.
const asAdminByKubeconfig = `
ephemeral "rancher2_kubeconfig" "local" {
  cluster_id = rancher2_project.shop.cluster_id
}

provider "rancher2" {
  alias     = "kubeconfig"
  token_key = ephemeral.rancher2_kubeconfig.local.token
}

resource "rancher2_config_map_v2" "settings" {
  provider   = rancher2.kubeconfig
  cluster_id = "local"
  name       = "settings"
  data       = { colour = "blue" }
}
`

// watchTokens returns a function that gives the secret of every token that has been on the server, by id.
// Each token is there at the request that revokes it, which a fault that matches nothing gets to see.
func watchTokens(r *acctest.Rancher) func() map[string]string {
	var mu sync.Mutex
	seen := map[string]string{}
	r.OnRequest(func(request acctest.Request) {
		if strings.Contains(request.Path, "/tokens") {
			mu.Lock()
			defer mu.Unlock()
			for key, token := range r.Objects() {
				if id, isToken := strings.CutPrefix(key, "token/"); isToken {
					seen[id] = values(token).String("token")
				}
			}
		}
	})
	return func() map[string]string {
		mu.Lock()
		defer mu.Unlock()
		return seen
	}
}

func unzipped(t *testing.T, path string) string {
	t.Helper()
	archive, err := zip.OpenReader(path)
	acctest.Must(t, err)
	defer archive.Close()
	var all strings.Builder
	for _, file := range archive.File {
		text, err := fs.ReadFile(archive, file.Name)
		acctest.Must(t, err)
		all.Write(text)
	}
	return all.String()
}

func TestOnboardingLeavesNoSecretAnywhere(t *testing.T) {
	t.Parallel()
	for name, cli := range map[string]toolbox.Tool{"Terraform": toolbox.Terraform(), "OpenTofu": toolbox.OpenTofu()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t)
			before, tokens := allTokens(r), watchTokens(r)
			w := workspace(t, r, cli, guide+"account.tf", guide+"ephemeral.tf", guide+"secrets.tf").Config(asAdminByKubeconfig)
			w.Env["TF_LOG"], w.Env["TF_LOG_PATH"] = "TRACE", filepath.Join(w.Dir, "trace.log")
			w.Env["TF_VAR_password"], w.Env["TF_VAR_database_password"] = firstPassword, databasePassword
			written := map[string]string{}
			run := func(args ...string) {
				written["output"] += w.Run(args...)
				acctest.Equal(t, "the tokens after "+args[0], allTokens(r), before)
			}
			planAndApply := func() {
				run("plan", "-out=plan")
				run("apply", "plan")
				written["saved plan"] += unzipped(t, filepath.Join(w.Dir, "plan"))
				written["state"] += w.ReadFile("terraform.tfstate")
			}

			planAndApply()
			acctest.Equal(t, "who made the namespace", r.Objects()["local/namespace/checkout"]["creatorId"], w.State()["rancher2_user.deployer"]["id"])
			secret, err := workloads.Secrets(r.Admin(), "local").Get(t.Context(), "checkout/database")
			acctest.Must(t, err)
			acctest.Equal(t, "the secret's data", secret["data"], values{"password": databasePassword})

			// The plan must not try the new password before the apply has set it.
			w.Env["TF_VAR_password"], w.Env["TF_VAR_password_version"] = secondPassword, "2"
			planAndApply()
			run("plan", "-detailed-exitcode")
			run("destroy", "-auto-approve")
			written["TRACE log"] = w.ReadFile("trace.log")

			secrets := map[string]string{"first password": firstPassword, "second password": secondPassword, "database's password": databasePassword}
			for id, secret := range tokens() {
				secrets["secret of "+id] = secret
			}
			if len(tokens()) < 10 {
				t.Errorf("only %d tokens were seen", len(tokens()))
			}
			acctest.Contains(t, written["TRACE log"], "OpenEphemeralResource", "/v3/users")
			for where, text := range written {
				acctest.Contains(t, text[:min(len(text), 1<<22)], "rancher2_user")
				for what, secret := range secrets {
					if strings.Contains(text, secret) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(secret))) {
						t.Errorf("the %s holds the %s", where, what)
					}
				}
			}
		})
	}
}

func TestStoredTokenFromCreationToRotation(t *testing.T) {
	t.Parallel()
	r := start(t)
	w := workspace(t, r, toolbox.Terraform(), guide+"account.tf", guide+"token.tf")
	w.Env["TF_VAR_password"] = firstPassword
	apply := func() (token string) {
		if output := w.Apply(); strings.Contains(output, "password_wo could not be confirmed") {
			t.Error(output)
		}
		state := w.State()
		token = state["output"].String("ci_token")
		acctest.Equal(t, "the user's tokens", r.Tokens(state["rancher2_user.deployer"].String("id")), []string{identity.TokenID(token)})
		secret, err := workloads.Secrets(r.Admin(), "local").Get(t.Context(), "default/rancher-token")
		acctest.Must(t, err)
		acctest.Equal(t, "the secret's data", secret["data"], values{"token": token})
		return token
	}
	first := apply()

	w.Env["TF_VAR_password"], w.Env["TF_VAR_password_version"] = secondPassword, "2"
	acctest.Equal(t, "the token after a new password", apply(), first)

	r.Advance(24 * 24 * time.Hour)
	if apply() == first {
		t.Error("the token was not rotated")
	}
	if strings.Contains(w.ReadFile("terraform.tfstate"), "password-of-the-deployer") {
		t.Error("the state holds a password")
	}
}

func TestMovingACustomUserTokenKeepsIt(t *testing.T) {
	t.Parallel()
	r := start(t)
	user := r.Provider().Create("rancher2_user", values{"username": "deployer", "password": firstPassword})
	w := workspace(t, r, toolbox.Terraform()).Config(`
resource "rancher2_custom_user_token" "ci" {
  username    = "deployer"
  password    = "` + firstPassword + `"
  description = "CI"
  ttl         = 30 * 24 * 3600
}`)
	w.Apply()
	old := w.State()["rancher2_custom_user_token.ci"]

	w.Env["TF_VAR_password"] = firstPassword
	w.Config(read(t, glob(t, "guides/service-accounts-moved/main.tf")[0])).Apply()
	moved := w.State()["rancher2_service_account_token.ci"]
	acctest.Equal(t, "the token and the password", []any{moved["token"], moved["password"]}, []any{old["token"], nil})
	acctest.Equal(t, "the user's tokens", r.Tokens(user.ID()), []any{old["id"]})
	w.Converged()
}
