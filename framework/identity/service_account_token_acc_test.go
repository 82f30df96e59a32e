package identity_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/compare"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

func TestAccServiceAccountTokens(t *testing.T) {
	t.Parallel()
	name := acctest.Name("robot")
	config := func(password, trigger string) string {
		return fmt.Sprintf(`
resource "rancher2_user" "robot" {
  count    = 2
  username = "%s-${count.index}"
  password = %q
}
resource "rancher2_service_account_token" "ci" {
  count             = 4
  username          = rancher2_user.robot[count.index %% 2].username
  password          = rancher2_user.robot[count.index %% 2].password
  ttl               = 3600
  rotation_triggers = { generation = %q }
  timeouts { create = "2m" }
}`, name, password, trigger)
	}
	const token = "rancher2_service_account_token.ci[3]"
	expect := func(action plancheck.ResourceActionType) resource.ConfigPlanChecks {
		return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(token, action)}}
	}
	kept := statecheck.CompareValue(compare.ValuesSame())
	acctest.Any(t).Test(
		resource.TestStep{Config: config("the-first-password", "1"), ConfigStateChecks: []statecheck.StateCheck{
			statecheck.CompareValuePairs(token, tfjsonpath.New("user_id"), "rancher2_user.robot[1]", tfjsonpath.New("id"), compare.ValuesSame()),
			statecheck.ExpectSensitiveValue(token, tfjsonpath.New("token")),
			kept.AddStateValue(token, tfjsonpath.New("token")),
		}},
		resource.TestStep{
			Config: config("the-second-password", "1"), ConfigPlanChecks: expect(plancheck.ResourceActionUpdate),
			ConfigStateChecks: []statecheck.StateCheck{kept.AddStateValue(token, tfjsonpath.New("token"))},
		},
		resource.TestStep{Config: config("the-second-password", "2"), ConfigPlanChecks: expect(plancheck.ResourceActionDestroyBeforeCreate)},
		resource.TestStep{
			ResourceName: token, ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: []string{"password", "rotation_triggers", "timeouts", "token_version"},
			ImportStateIdFunc: func(state *terraform.State) (string, error) {
				return state.RootModule().Resources["rancher2_service_account_token.ci.3"].Primary.Attributes["token"], nil
			},
		},
	)
}

// With aliases the provider must be a real binary: in-process, one server would stand for both.
func TestATokenThatFeedsASecondProviderRotatesAndExpires(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	userID, account := r.NewUser("admin")
	config := func(trigger string) string {
		return fmt.Sprintf(`
resource "rancher2_service_account_token" "robot" {
  username          = %q
  password          = %q
  ttl               = 3600
  rotation_triggers = { generation = %q }
  lifecycle { create_before_destroy = true }
}
provider "rancher2" {
  alias     = "robot"
  token_key = rancher2_service_account_token.robot.token
}
resource "rancher2_setting" "motd" {
  provider = rancher2.robot
  name     = "robot-motd"
  value    = "generation %[3]s"
}`, account.Username, account.Password, trigger)
	}
	w := r.Workspace()
	w.Config(config("1")).Apply()
	tokenID := func() string { return w.State()["rancher2_service_account_token.robot"].String("id") }

	first := tokenID()
	rotation := r.During(func() { acctest.Contains(t, w.Config(config("2")).Apply(), "Not refreshed") })
	minted, revoked := slices.IndexFunc(rotation, acctest.On("POST", "/v3/tokens?")), slices.IndexFunc(rotation, acctest.On("DELETE", first))
	if minted < 0 || revoked < minted {
		t.Errorf("the new token is request %d, and the old one's deletion %d", minted, revoked)
	}

	second := tokenID()
	r.Advance(2 * time.Hour)
	w.Apply()
	w.Converged()
	if third := tokenID(); third == second || second == first {
		t.Errorf("the tokens were %s, %s and %s", first, second, third)
	}
	w.Destroy()
	for _, request := range r.Requests() {
		if strings.Contains(request.Path, "/settings") && request.UserID != userID {
			t.Errorf("%s %s was made by %q, and not by the robot", request.Method, request.Path, request.UserID)
		}
	}
	acctest.Equal(t, "the tokens and sessions", r.Tokens(userID), []string{})
}

func TestMovedFromACustomUserTokenKeepsTheToken(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	userID, account := r.NewUser()
	tokens := fmt.Sprintf(`
resource "TYPE" "ci" {
  for_each    = { plain = null, scoped = "local" }
  username    = %q
  password    = %q
  description = each.key
  cluster_id  = each.value
  ttl         = each.key == "plain" ? null : 31536000
}`, account.Username, account.Password)
	for _, cli := range []toolbox.Tool{toolbox.Terraform(), toolbox.OpenTofu()} {
		w := r.Workspace()
		w.CLI = acctest.Tool(t, cli)
		w.Config(strings.ReplaceAll(tokens, "TYPE", "rancher2_custom_user_token")).Apply()
		before, made := w.State(), r.Tokens(userID)
		w.Config(strings.ReplaceAll(tokens, "TYPE", tokenType) + "\nmoved {\n from = rancher2_custom_user_token.ci\n to = " + tokenType + ".ci\n}")
		acctest.Contains(t, w.Apply(), "0 added, 0 changed, 0 destroyed")
		w.Converged()
		for _, key := range []string{`.ci["plain"]`, `.ci["scoped"]`} {
			acctest.Equal(t, "the token", w.State()[tokenType+key]["token"], before["rancher2_custom_user_token"+key]["token"])
		}
		acctest.Equal(t, "the tokens and sessions", r.Tokens(userID), made)
		w.Destroy()
	}
}
