package access_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func TestPrincipalPrefersTheExactMatch(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	// The search answers in the order of the ids.
	for id, names := range map[string][2]string{"u-1": {"devops-admin", "devops-admin"}, "u-2": {"dev", "dev"}, "u-3": {"devops", "Operations"}} {
		r.Put("user", id, values{"username": names[0], "name": names[1], "principalIds": []any{"local://" + id}})
	}
	for name, want := range map[string]string{"dev": "u-2", "DEV\n": "u-2", "devops": "u-3", "Operations": "u-3", "ops-adm": "u-1"} {
		acctest.Equal(t, name, p.Data("rancher2_principal", values{"name": name})["id"], "local://"+want)
	}
	acctest.Equal(t, "an exact match", p.Data("rancher2_principal", values{"name": "dev", "exact_match": true})["id"], "local://u-2")
	for want, config := range map[string]values{
		`the nearest is "devops-admin"`: {"name": "ops-adm", "exact_match": true},
		"local://u-1, local://u-3":      {"name": "evops"},
		`no user matches "nobody"`:      {"name": "nobody"},
		`no group matches "dev"`:        {"name": "dev", "type": "Group"},
	} {
		_, diags := p.TryData("rancher2_principal", config)
		acctest.Contains(t, diags.Errors(), want)
	}
}
