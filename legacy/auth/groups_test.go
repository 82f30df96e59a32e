package auth_test

import (
	"slices"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const aliceAttribute = "local/management.cattle.io.userattribute/u-alice"

// inTeam is a provider that admits one group, and a member who came in through that group.
func inTeam(r *acctest.Rancher, suffix string) (provider *acctest.Resource, config values, alice member) {
	id := kinds()[suffix].id
	team := id + "_group://team"
	config = configOf(suffix, "access_mode", "required", "allowed_principal_ids", []string{team})
	provider = r.Provider().Create(prefix+suffix, config)
	r.Settle()
	r.PutAt(aliceAttribute, values{
		"metadata": values{}, "lastLogin": "2026-01-01T00:00:00Z",
		"GroupPrincipals": values{id: values{"Items": []values{{"metadata": values{"name": team}, "displayName": "Team"}}}},
	}.Clone())
	return provider, config, newMember(r, id)
}

func groupsOfAlice(r *acctest.Rancher, suffix string) any {
	r.Settle()
	return values(r.Objects()[aliceAttribute]).Get("GroupPrincipals." + kinds()[suffix].id + ".Items")
}

func TestAMembersAccessByGroupComesBackWithTheProvider(t *testing.T) {
	t.Parallel()
	for suffix, lag := range map[string]time.Duration{"okta": time.Millisecond, "generic_oidc": 900 * time.Millisecond, "adfs": 5 * time.Second} {
		onAVirtualClock(t, standin.Options{Lag: lag}, func(t *testing.T, r *acctest.Rancher) {
			provider, config, alice := inTeam(r, suffix)
			groups := groupsOfAlice(r, suffix)
			for way, turnOff := range waysOff() {
				turnOff(provider, config)
				acctest.Equal(t, way+": the groups while it is off", groupsOfAlice(r, suffix), nil)
				acctest.Equal(t, way+": the tokens that work", alice.workingTokens(t), []string{})

				provider.Apply(config)
				acctest.Equal(t, way+": the groups", groupsOfAlice(r, suffix), groups)
				acctest.Equal(t, way+": the tokens that work again", alice.workingTokens(t), []string{"token-alice", "ext/token-alice"})
				acctest.Equal(t, way+": the annotations left", len(values(r.Objects()[aliceAttribute]).Object("metadata.annotations")), 0)
			}
		})
	}
}

func TestSavedGroupsGiveNoAccessThatWasTakenAwaySince(t *testing.T) {
	t.Parallel()
	for name, since := range map[string]func(r *acctest.Rancher, config values) values{
		"the group is no longer allowed": func(_ *acctest.Rancher, config values) values {
			return with(config, "allowed_principal_ids", []string{"okta_group://others"})
		},
		"a newer login had no groups": func(r *acctest.Rancher, config values) values {
			r.Edit(aliceAttribute, func(attribute map[string]any) { attribute["lastLogin"] = "2026-02-01T00:00:00Z" })
			return config
		},
	} {
		onAVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
			provider, config, alice := inTeam(r, "okta")
			provider.Apply(with(config, "enabled", false))
			r.Settle()
			provider.Apply(since(r, config))
			acctest.Equal(t, name+": the tokens that work", alice.workingTokens(t), []string{})
		})
	}
}

func TestARestoreThatFailedIsPlannedAgain(t *testing.T) {
	t.Parallel()
	onAVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		provider, config, alice := inTeam(r, "okta")
		provider.Apply(with(config, "enabled", false))
		lift := r.Inject(standin.Fault{Match: acctest.On("PUT", "userattributes"), Status: 422})
		acctest.Contains(t, provider.TryApply(config).Errors(), "do not all have their groups again")
		lift()

		provider.Refresh()
		acctest.Contains(t, provider.Apply(config).Warnings(), "yet to get their access back")
		acctest.Equal(t, "the tokens that work again", alice.workingTokens(t), []string{"token-alice", "ext/token-alice"})
		provider.Converged(config)
	})
}

func TestAProviderStaysOnWhenItsGroupsCannotBeSaved(t *testing.T) {
	t.Parallel()
	onAVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		provider, config, _ := inTeam(r, "okta")
		r.Inject(standin.Fault{Match: acctest.On("PUT", "userattributes"), Status: 422})
		acctest.Contains(t, provider.TryApply(with(config, "enabled", false)).Errors(), "still on", "u-alice")
		acctest.Equal(t, "the switch", stored(r, "okta")["enabled"], true)
	})
}

func TestARefreshThatNeverEndsDoesNotHoldAccessBack(t *testing.T) {
	t.Parallel()
	onAVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		provider, config, alice := inTeam(r, "okta")
		provider.Apply(with(config, "enabled", false))
		r.PutAt("local/management.cattle.io.userattribute/u-stuck", map[string]any{"metadata": map[string]any{}, "NeedsRefresh": true})
		provider.Apply(config)
		acctest.Equal(t, "the tokens that work again", alice.workingTokens(t), []string{"token-alice", "ext/token-alice"})
	})
}

func TestADestroyDeletesTheProvidersOAuthAndSCIMTokens(t *testing.T) {
	t.Parallel()
	onAVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		provider := r.Provider().Create(prefix+"github", configOf("github"))
		newMember(r, "github")
		r.Put("user", "u-bob", map[string]any{"principalIds": []any{"github_user://bob"}})
		scim := func(provider string) values {
			return values{"cattle.io/kind": "scim-auth-token", "authn.management.cattle.io/provider": provider}
		}
		secrets := map[string]values{
			"cattle-system/u-alice-secret":   {"data": values{"github": "dG9rZW4="}},
			"cattle-system/u-bob-secret":     {"data": values{"github": "dG9rZW4=", "azuread": "b3RoZXI="}},
			"cattle-system/deploy-secret":    {"data": values{"github": "bm8gdXNlcidz"}},
			"cattle-global-data/scim-github": {"metadata": values{"labels": scim("github")}},
			"cattle-global-data/scim-okta":   {"metadata": values{"labels": scim("okta")}},
		}
		for id, secret := range secrets {
			r.PutAt("local/secret/"+id, with(secret, "metadata.annotations", values{}, "_type", "Opaque"))
		}
		left := func() (ids []string) {
			objects := r.Objects()
			for id := range secrets {
				if objects["local/secret/"+id] != nil {
					ids = append(ids, id)
				}
			}
			slices.Sort(ids)
			return ids
		}
		provider.Apply(configOf("github", "enabled", false))
		acctest.Equal(t, "the secrets of a provider that is only off", len(left()), len(secrets))

		acctest.Equal(t, "the warnings", provider.Destroy().Warnings(), "")
		acctest.Equal(t, "the secrets left", left(), []string{"cattle-global-data/scim-okta", "cattle-system/deploy-secret", "cattle-system/u-bob-secret"})
		acctest.Equal(t, "the keys that Bob has left", r.Objects()["local/secret/cattle-system/u-bob-secret"]["data"], values{"azuread": "b3RoZXI="})
	})
}

func TestAManagerOfAuthenticationWithNoAccessToLocal(t *testing.T) {
	t.Parallel()
	for _, suffix := range []string{"okta", "openldap"} {
		onAVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
			_, account := r.NewUser("authn-manage")
			provider := r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider().Create(prefix+suffix, configOf(suffix))
			config := configOf(suffix, "labels.team", "blue", "access_mode", "restricted", "allowed_principal_ids", []string{suffix + "_user://alice"})
			provider.Apply(config)
			provider.Converged(config)

			alice := newMember(r, suffix)
			acctest.Contains(t, provider.TryDestroy().Errors(), `access to the cluster "local"`, "Nothing was changed")
			acctest.Equal(t, "the switch", stored(r, suffix)["enabled"], true)
			acctest.Equal(t, "what is kept", alice.kept(), alice.keys)

			provider.Apply(with(config, deleteUsers, true))
			provider.Destroy()
			acctest.Equal(t, "what is kept when the users are to go", alice.kept(), []string{})
		})
	}
}
