package auth_test

import (
	"sync"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestTwoAppliesAtOnceBothSurvive(t *testing.T) {
	t.Parallel()
	for suffix, changes := range map[string][2][3]string{
		"github":          {{"hostname", "hostname", "git.example.test"}, {"client_secret", "clientSecret", "hunter4"}},
		"okta":            {{"uid_field", "uidField", "mail"}, {"groups_field", "groupsField", "teams"}},
		"openldap":        {{"user_search_base", "userSearchBase", "dc=people"}, {"group_search_base", "groupSearchBase", "dc=teams"}},
		"activedirectory": {{"user_search_base", "userSearchBase", "dc=people"}, {"default_login_domain", "defaultLoginDomain", "corp"}},
	} {
		// The second starts at each point of the first, and of itself.
		for delay := -time.Second; delay <= time.Second; delay += 70 * time.Millisecond {
			onAVirtualClock(t, standin.Options{Latency: 100 * time.Millisecond}, func(t *testing.T, r *acctest.Rancher) {
				state := r.Provider().Create(prefix+suffix, configOf(suffix)).State
				var group sync.WaitGroup
				for i, change := range changes {
					provider := r.Provider().Load(prefix+suffix, 0, state)
					group.Go(func() {
						time.Sleep(time.Second + time.Duration(i)*delay)
						diags := provider.TryApply(configOf(suffix, change[0], change[2], "labels", values{change[0]: "changed"}))
						acctest.Equal(t, "the errors", diags.Errors(), "")
					})
				}
				group.Wait()
				o := stored(r, suffix)
				for _, change := range changes {
					acctest.Equal(t, suffix+" after "+delay.String(), []any{o[change[1]], o.StringMap("labels")[change[0]]}, []any{change[2], "changed"})
				}
			})
		}
	}
}

func TestTheTurnOfAnApplyThatDiedRunsOut(t *testing.T) {
	t.Parallel()
	onAVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		provider := r.Provider().Create(prefix+"openldap", configOf("openldap"))
		r.Edit("authConfig/openldap", func(o map[string]any) {
			values(o).Object("annotations")["terraform.cattle.io/writer"] = "dead " + time.Now().Add(time.Minute).UTC().Format(time.RFC3339)
		})
		provider.Converged(configOf("openldap"))
		provider.Apply(configOf("openldap", "port", 636))
		o := stored(r, "openldap")
		acctest.Equal(t, "the port and the annotations", []any{o["port"], o["annotations"]}, []any{636, values{cleanup: "user-locked"}})
	})
}
