// Package fleet holds the types of Fleet, Rancher's continuous delivery.
package fleet

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/fleet"
	"terraform-provider-rancher2/shared/inventory"
)

// placed is embedded in the model of each type whose objects are in a workspace.
type placed struct {
	fw.KubernetesMetadata
	Timeouts  timeouts.Value `tfsdk:"timeouts"`
	Name      types.String   `tfsdk:"name" wire:"metadata.name"`
	Workspace types.String   `tfsdk:"workspace" wire:"metadata.namespace"`
}

// withPlace adds the attributes of placed. A name has at most 63 characters, because Fleet uses it as a label's value.
func withPlace(noun string, attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["name"] = fw.Fixed("Name of the "+noun+".", check.DNSSubdomain, check.AtMost(63))
	attributes["workspace"] = schema.StringAttribute{
		Description: "Workspace that holds the " + noun + ". Only that workspace's clusters can be chosen. " +
			"The cluster `local` is in `fleet-local`. Defaults to `fleet-default`. Changing it replaces the resource.",
		Optional: true, Computed: true, Default: stringdefault.StaticString("fleet-default"),
		Validators:    []validator.String{fw.NotBlank(), fw.Check(check.DNSLabel)},
		PlanModifiers: []planmodifier.String{fw.ForceNew()},
	}
	return fw.WithMetadata(attributes)
}

func isPlace(id string) bool {
	workspace, name, _ := strings.Cut(id, "/")
	return check.DNSLabel(workspace) == nil && check.DNSSubdomain(name) == nil
}

func importByPlace() *lifecycle.Import {
	return &lifecycle.Import{
		Form:  "<workspace>/<name>",
		Parse: func(id string) (string, mapping.Values, bool) { return id, nil, isPlace(id) },
	}
}

// lastName returns the name of the attribute that a dotted path leads to.
func lastName(path string) string { return path[strings.LastIndex(path, ".")+1:] }

func invalid(path, detail string) mapping.Problems {
	return mapping.Problems{{Path: path, Summary: "Invalid " + lastName(path), Detail: detail}}
}

// Lists returns the area's list resources.
func Lists() []fw.Lister {
	inWorkspace := func(typeName, plural string, store func(*shared.Clients) fleet.Store) fw.Lister {
		return fw.Lister{
			Type: typeName, Description: "Lists Fleet's " + plural + ", in one workspace or in all.",
			Filters: fw.ByName("name").With("workspace", fw.Filter{
				Description: "Only those in this workspace.", Validators: []validator.String{fw.Check(check.DNSLabel)},
			}),
			BuiltIn: "those that Rancher, or Fleet itself, has made",
			Inventory: func(ctx context.Context, c *shared.Clients, query inventory.Query) ([]inventory.Entry, error) {
				return inventory.ListFleet(ctx, store(c), query)
			},
		}
	}
	return []fw.Lister{
		{
			Type: "rancher2_fleet_workspace", Description: "Lists Fleet's workspaces.", Filters: fw.ByName("name"),
			BuiltIn:   "`fleet-default`, `fleet-local` and the others that Rancher has made",
			Inventory: inventory.ListWorkspaces,
		},
		inWorkspace("rancher2_fleet_git_repo", "Git repositories", fleet.GitRepos),
		inWorkspace("rancher2_fleet_helm_op", "HelmOps", fleet.HelmOps),
		inWorkspace("rancher2_fleet_cluster_group", "cluster groups", fleet.ClusterGroups),
	}
}
