package samples

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func identity() []Sample {
	token := map[string][]any{"ttl": {3600, 3600}, "cluster_id": {"local", "local"}}
	return []Sample{
		{Type: "rancher2_bootstrap", Never: "it needs a provider of its own, and changes the admin's password"},
		{Type: "rancher2_token", Values: token},
		{Type: "rancher2_custom_user_token", Values: token, Fixed: func(_ testing.TB, r *acctest.Rancher, p *acctest.Provider) acctest.Values {
			// The account is the same on every stand-in, so that the twins' requests and states can be compared.
			account := acctest.Values{"username": "token-owner", "password": "the-token-owners-password"}
			p.Create("rancher2_user", account)
			r.Settle()
			return account
		}},
		{
			Type: "rancher2_global_role_binding", Variant: "user",
			Except: map[string]string{"group_principal_id": "a binding has one subject"},
			Fixed: func(_ testing.TB, r *acctest.Rancher, _ *acctest.Provider) acctest.Values {
				id, _ := r.NewUser()
				return acctest.Values{"global_role_id": "user-base", "user_id": id, "user_principal_id": "local://" + id}
			},
		},
		{
			Type: "rancher2_global_role_binding", Variant: "group",
			Except: map[string]string{"user_id": "a binding has one subject", "user_principal_id": "a binding has one subject"},
			Fixed:  constant(acctest.Values{"global_role_id": "user-base"}),
		},
		{Type: "rancher2_user", Needs: []string{"password"}, Values: map[string][]any{"password": {"seed-password-one", "seed-password-two"}}},
	}
}
