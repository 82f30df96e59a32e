package projects

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/wire"
)

func namespace() resource.Definition {
	return resource.Definition{
		Name: "rancher2_namespace",
		Description: "A Kubernetes namespace, and its place in a project. " +
			"Namespaces of a project with a quota are changed one at a time. " +
			"A namespace that does not fit waits for the others to make room, until 30 seconds after the last of " +
			"them did. A quota that fails validation is an error.",
		Timeouts: lifecycle.Minutes(10),
		Fields: fields.WithMetadata(fields.Object{
			"name": fields.String("Name of the namespace.").Required().ForceNew().Check(check.DNSLabel),
			"project_id": fields.String("Project that holds the namespace, or `<cluster id>:` for none. " +
				"Changing it moves the namespace, with its quota. A project of another cluster fails the apply while " +
				"the namespace exists: use `-replace` for that.").
				Required().Check(projectOrCluster).As(mapping.Form{Same: sameProject}),
			"description":    fields.String("What the namespace is for."),
			"resource_quota": namespaceQuota(),
			limitBlock: containerLimit("Default container limits. " +
				"When omitted, the project's are inherited, which is no change."),
			"wait_for_cluster": waitForCluster("namespace"),
		}),
		Behaviour: lifecycle.Behaviour{
			Store: func(call *lifecycle.Call) shared.Store { return namespaceStore(call) },
			Import: &lifecycle.Import{
				Form:  "<project_id>.<name>, or <cluster_id>.<name> for a namespace in no project",
				Parse: parseNamespaceID,
			},
			Create: func(ctx context.Context, call *lifecycle.Call) error {
				return behaviour.CreateOnCluster(ctx, call, clusterOf(call.Values.String("project_id")))
			},
			Update: updateNamespace,
			View:   hideFailedQuota,
			Decode: noteInheritedLimit,
			Plan: func(ctx context.Context, plan *lifecycle.Plan) error {
				plan.Keep(onlyInheritedLimit(plan.Prior, plan.Config, plan.Notes)...)
				warnOfAnotherCluster(ctx, plan)
				return nil
			},
			Lookup: lifecycle.Finding(findNamespace),
		},
	}
}

// namespaceStore reads the extended quota only where it is needed: for a configuration that has one, for an import,
// and for a data source.
func namespaceStore(call *lifecycle.Call) projects.NamespaceStore {
	const path = "resource_quota.0.limit.0.extended"
	inUse := !wire.IsZero(call.Prior.Get(path)) || !wire.IsZero(call.Planned.Get(path))
	importing := call.Op == lifecycle.OpRead && call.Values.String("name") == ""
	store := projects.Namespaces(call.Clients, call.Values.String("project_id"))
	return store.WithExtended(inUse || importing || call.Op == lifecycle.OpLookup)
}

func namespaceQuota() fields.Field {
	limit := quotaLimit().With(fields.Object{
		"extended": fields.Map("Limits on other resources, by their Kubernetes quota name, such as " +
			"`requests.nvidia.com/gpu`. When omitted, a new namespace gets the project's default. " +
			"Removing limits that this provider applied restores that default. " +
			"Limits that were set elsewhere are kept. In a project that has such limits, Rancher admits a new " +
			"namespace only if the default of the other resources fits too.").Clearable().Check(check.Quantity).
			ClearsToNull().Needs("2.14"),
	})
	quota := fields.Object{
		"limit": fields.Block("What the namespace may use. It must limit the same resources as the project.", limit).
			Required(),
	}
	return fields.Block("The namespace's share of its project's quota. "+
		"When omitted, a new namespace gets the project's default. Removing a quota that this provider applied "+
		"restores that default. A quota that was set elsewhere is kept.", quota).
		Clearable().KeepWhen(func(_, planned mapping.Values) bool { return blank(planned.Get("resource_quota")) })
}

func projectOrCluster(value string) error {
	cluster, project, _ := strings.Cut(value, ":")
	if project == "" && check.ClusterID(cluster) == nil && !strings.HasPrefix(value, "p-") {
		return nil
	}
	return check.ProjectID(value)
}

func sameProject(a, b string) bool { return strings.TrimSuffix(a, ":") == strings.TrimSuffix(b, ":") }

// blank reports whether a value holds nothing but empty strings.
func blank(value any) bool {
	for _, item := range wire.AsList(value) {
		if !blank(item) {
			return false
		}
	}
	for _, item := range wire.AsObject(value) {
		if !blank(item) {
			return false
		}
	}
	_, unknown := value.(mapping.Unknown)
	return !unknown && wire.AsString(value) == ""
}

func namespaceLookup() resource.Lookup {
	return resource.Lookup{
		Of: namespace(), Description: "Reads a namespace of a project.",
		Required: []string{"name"},
		Omit:     []string{"wait_for_cluster"},
		Fields: fields.Object{
			"project_id": fields.String("Project that holds the namespace, or `<cluster id>:` for none.").Required().
				Check(projectOrCluster).As(mapping.Form{Same: sameProject}),
		},
	}
}

func clusterOf(projectID string) string {
	cluster, _, _ := strings.Cut(projectID, ":")
	return cluster
}

// parseNamespaceID reads "<cluster>:<project>.<name>", where the project may be left out.
func parseNamespaceID(importID string) (id string, values mapping.Values, ok bool) {
	projectID, name, _ := strings.Cut(importID, ".")
	cluster, project, _ := strings.Cut(projectID, ":")
	return name, mapping.Values{"project_id": cluster + ":" + project}, cluster != "" && name != "" &&
		!strings.ContainsAny(name, ".:/")
}

func findNamespace(ctx context.Context, call *lifecycle.Call) (wire.Object, error) {
	name, project := call.Values.String("name"), call.Values.String("project_id")
	found, err := call.Store().Get(ctx, name)
	if err == nil && !sameProject(found.String("projectId"), project) {
		return nil, fmt.Errorf("not found: namespace %q is in %q, and not in project %q. Check name and project_id",
			name, found.String("projectId"), project)
	}
	return found, err
}
