package bridge_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"terraform-provider-rancher2/internal/bridge"
	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

func names(results []acctest.Listed) []string {
	all := []string{}
	for _, result := range results {
		all = append(all, result.Name)
	}
	return all
}

func TestEitherHalfHasIdentitiesAndLists(t *testing.T) {
	t.Parallel()
	for _, twins := range []string{"", strings.Join(catalog.Types(catalog.Ported), ",")} {
		r := acctest.StandIn(t).WithEnv(catalog.Switch, twins)
		p := r.Provider()
		user := p.Create("rancher2_user", values{"username": "robot", "password_wo": "a-long-password"})
		binding := p.Create("rancher2_global_role_binding", values{"global_role_id": "user-base", "user_id": user.ID()})
		r.Settle()
		for _, made := range []*acctest.Resource{binding, user} {
			identity := values{"id": made.ID()}
			acctest.Equal(t, "the identity", made.Identity(), identity)
			imported := p.Resource(made.Type)
			acctest.Equal(t, "the errors", imported.TryImportIdentity(identity).Errors(), "")
			listed := p.List(made.Type, nil)
			acctest.Equal(t, "the list", listed, []acctest.Listed{{Name: cmp.Or(made.State.String("username"), made.ID()), Identity: identity, State: imported.State}})

			// An old CLI or an old state has no identity to send, whether the object is there or not.
			present, absent := p.Load(made.Type, 0, made.State), p.Load(made.Type, 0, made.State)
			present.Refresh()
			acctest.Equal(t, "the identity that an old state gains", present.Identity(), identity)
			made.Destroy()
			absent.Refresh()
			acctest.Equal(t, "the state and the identity of what has gone", []any{absent.State, absent.Identity()}, []any{nil, nil})
		}
	}
}

func TestEveryListHasAnIdentityInEitherProtocol(t *testing.T) {
	t.Parallel()
	server, err := bridge.NewProtocol5(t.Context(), bridge.Options{Getenv: func(string) string { return "" }})
	acctest.Must(t, err)
	five, err := server.GetResourceIdentitySchemas(t.Context(), &tfprotov5.GetResourceIdentitySchemasRequest{})
	acctest.Must(t, err)
	lists := acctest.StandIn(t).Provider().Schema.ListResourceSchemas
	// A set and a patch are no objects of a cluster, so nothing lists them.
	unlisted := []string{"rancher2_manifest_set", "rancher2_manifest_patch"}
	acctest.Equal(t, "the number of identities", len(five.IdentitySchemas), len(lists)+len(unlisted))
	for name := range lists {
		if _, found := catalog.IdentityOf(name); !found || five.IdentitySchemas[name] == nil {
			t.Errorf("%s has no identity", name)
		}
	}
}

func TestANamespaceKeepsItsIdentityWhenItMoves(t *testing.T) {
	t.Parallel()
	p := acctest.StandIn(t).Provider()
	project := p.Create("rancher2_project", values{"cluster_id": "local", "name": "Shop"}).ID()
	namespace := p.Create("rancher2_namespace", values{"name": "web", "project_id": "local:"})
	identity := values{"cluster_id": "local", "name": "web"}
	acctest.Equal(t, "the identity", namespace.Identity(), identity)
	namespace.Apply(values{"name": "web", "project_id": project})
	acctest.Equal(t, "the identity after the move", namespace.Identity(), identity)

	imported := p.Resource("rancher2_namespace")
	acctest.Equal(t, "the errors", imported.TryImportIdentity(values{"cluster_id": "local", "name": "web\n"}).Errors(), "")
	acctest.Equal(t, "the imported project", imported.State["project_id"], project)
	acctest.Contains(t, imported.TryImportIdentity(values{"cluster_id": "local", "name": " "}).Errors(), "name is empty")
	acctest.Contains(t, imported.TryImportIdentity(values{"cluster_id": "local.web", "name": "web"}).Errors(), "cluster_id cannot hold")
}

func TestBuiltInObjectsAreListedOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	p := r.Provider()
	r.Put("user", "u-system", values{"name": "System account for Cluster local", "principalIds": []any{"system://local"}})
	r.Put("clusterRoleTemplateBinding", "local:u-system-admin", values{"name": "u-system-admin", "clusterId": "local", "roleTemplateId": "cluster-owner", "userId": "u-system"})
	r.Put("project", "local:p-abcde", values{"name": "Shop", "clusterId": "local", "labels": map[string]any{"authz.management.cattle.io/default-project": "true"}})
	r.Put("projectRoleTemplateBinding", "local-p-abcde:creator-project-owner", values{"name": "creator-project-owner", "projectId": "local:p-abcde", "roleTemplateId": "project-owner"})
	p.Data("rancher2_catalog_v2", values{"cluster_id": "local", "name": "rancher-charts"})
	for kind, example := range map[string]string{
		"user": "admin", "global_role": "Admin", "role_template": "Cluster Owner", "global_role_binding": "globalrolebinding-admin",
		"cluster_role_template_binding": "u-system-admin", "project_role_template_binding": "creator-project-owner",
		"project": "System", "namespace": "kube-system", "catalog_v2": "rancher-charts",
	} {
		config := values{}
		if kind == "namespace" || kind == "catalog_v2" {
			config["cluster_id"] = "local"
		}
		acctest.Equal(t, "the list of "+kind, names(p.List("rancher2_"+kind, config)), []string{})
		config["include_builtin"] = true
		if all := names(p.List("rancher2_"+kind, config)); !slices.Contains(all, example) {
			t.Errorf("%s is not among %v", example, all)
		}
	}
}

func TestAListThatIsNotWholeSaysSo(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	for n := range 4 {
		r.Put("user", fmt.Sprint("u-", n), values{"username": fmt.Sprint("user-", n)})
	}
	p := r.Provider()
	// The first is deleted between the list and its read, and must not take the warning with it.
	r.Inject(standin.Fault{Match: acctest.On("GET", "/users/u-0"), Status: 404})
	results, diags := p.TryList("rancher2_user", nil, 3)
	acctest.Equal(t, "the results", names(results), []string{"user-1", "user-2"})
	acctest.Contains(t, diags.Warnings(), "There are 4 objects", "Set `limit`")

	// The page that would answer the reads fails too.
	r.Inject(standin.Fault{Match: acctest.On("GET", "/users?limit=12"), Status: 422})
	r.Inject(standin.Fault{Match: acctest.On("GET", "/users/u-2"), Status: 422})
	_, diags = p.TryList("rancher2_user", nil, 100)
	acctest.Contains(t, diags.Errors(), "u-2", "422")
	_, diags = p.TryList("rancher2_project_role_template_binding", values{"cluster_id": "c-nope1"}, 100)
	acctest.Contains(t, diags.Errors(), `no cluster "c-nope1"`)
	_, diags = p.TryList("rancher2_user", values{"labels": values{"team": nil}}, 100)
	acctest.Contains(t, diags.Errors(), "Null Map Value")
}
