package behaviour_test

import (
	"fmt"
	"testing"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/test/kit/acctest"
)

type values = mapping.Values

func TestWhatIsKept(t *testing.T) {
	t.Parallel()
	inShop := values{"project_id": "local:p-a", "namespace_id": "shop"}
	options := values{"mount_options": []any{"a", "b"}}
	for name, c := range map[string]struct {
		test           func(prior, planned values) bool
		prior, planned values
		want           bool
	}{
		"a namespace's secret, in another project": {behaviour.FollowsNamespace, inShop, values{"project_id": "local:p-b", "namespace_id": "shop"}, true},
		"a namespace's secret, in another cluster": {behaviour.FollowsNamespace, inShop, values{"project_id": "c-x:p-b", "namespace_id": "shop"}, false},
		"a project's secret, in another project":   {behaviour.FollowsNamespace, values{"project_id": "local:p-a"}, values{"project_id": "local:p-b"}, false},
		"a name that Rancher filled in":            {behaviour.NamedByRancher, values{"name": "ann", "username": "ann"}, values{}, true},
		"a name that the user removed":             {behaviour.NamedByRancher, values{"name": "Ann", "username": "ann"}, values{}, false},
		"mount options in another order":           {behaviour.SameMountOptions, options, values{"mount_options": []any{"b", "a"}}, true},
		"mount options that are not known":         {behaviour.SameMountOptions, values{}, values{"mount_options": mapping.Unknown{}}, false},
		"a setting that has its default":           {behaviour.DefaultIsInForce, values{"source": "default"}, values{"value": ""}, true},
		"a setting that was customized":            {behaviour.DefaultIsInForce, values{"source": "db"}, values{"value": ""}, false},
		"the password of an imported token":        {behaviour.HasNoPassword, values{}, values{"password": "p"}, true},
		"a token's write-only password":            {behaviour.HasNoPassword, values{"password_wo_version": 1}, values{"password": "p"}, false},
	} {
		acctest.Equal(t, "whether to keep "+name, c.test(c.prior, c.planned), c.want)
	}
}

func TestValidation(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		of     lifecycle.Behaviour
		config values
		// want is empty for a configuration with no problem.
		want  string
		fails bool
	}{
		{behaviour.GlobalRoleBinding(), values{"user_id": "u-a", "group_principal_id": "g"}, "group_principal_id", true},
		{behaviour.GlobalRoleBinding(), values{"user_id": "u-a", "group_principal_id": ""}, "", false},
		{behaviour.ProjectRoleTemplateBinding(), values{"user_principal_id": "u", "group_id": "g"}, "group_id", true},
		{behaviour.AuthConfigGithub(), values{"access_mode": "Required"}, "allowed_principal_ids must name", true},
		{behaviour.AuthConfigGithub(), values{"access_mode": "required", "allowed_principal_ids": mapping.Unknown{}}, "", false},
		{behaviour.AuthConfigOkta(), values{"sp_cert": "not a certificate"}, "Rancher cannot use this sp_cert", false},
		{behaviour.OIDCClient(), values{"redirect_uris": []any{}}, "redirect_uris must have", true},
		{behaviour.Secret(), values{"name": ""}, "set name", true},
		{behaviour.Secret(), values{"name": mapping.Unknown{}}, "", false},
	} {
		problems := c.of.Validate(c.config)
		what := fmt.Sprint("whether ", c.config, " has problems, and fails")
		acctest.Equal(t, what, []bool{len(problems) > 0, problems.Failed()}, []bool{c.want != "", c.fails})
		acctest.Contains(t, fmt.Sprint(problems), c.want)
	}
}
