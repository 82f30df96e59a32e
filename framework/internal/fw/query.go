package fw

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/inventory"
)

const labelsDescription = "Only the objects that have all of these labels, with these values."

// Filter is a string argument of a plural data source or a list resource.
type Filter struct {
	Description string
	Required    bool
	Validators  []validator.String
}

// Filters are keyed by argument name, such as `cluster_id`. Each fills a member of inventory.Query. Every type also has
// the filter `labels`.
type Filters map[string]Filter

// ByName returns the filter `name`, which every type has. The noun is what the type calls its name.
func ByName(noun string) Filters {
	return Filters{"name": {Description: "Only the objects with exactly this " + noun + "."}}
}

// With returns the filters with one more.
func (f Filters) With(name string, filter Filter) Filters {
	f = maps.Clone(f)
	f[name] = filter
	return f
}

// InCluster adds an optional `cluster_id`.
func (f Filters) InCluster() Filters {
	return f.With("cluster_id", Filter{
		Description: "Only the objects in this cluster.", Validators: []validator.String{Check(check.ClusterID)},
	})
}

// validators refuse an empty string, which an unset variable gives and which would match everything. They also refuse a
// line break inside the value, which would match nothing.
func (f Filter) validators() []validator.String {
	return append([]validator.String{NotBlank(), Check(check.OneLine)}, f.Validators...)
}

func (f Filters) query(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) (query inventory.Query) {
	if config.Raw.IsNull() {
		return query
	}
	for name, field := range map[string]*string{
		"name": &query.Name, "username": &query.Username, "cluster_id": &query.ClusterID,
		"project_id": &query.ProjectID,
		"workspace":  &query.Workspace, "api_version": &query.APIVersion, "kind": &query.Kind,
		"namespace": &query.Namespace,
	} {
		var value *string
		if _, declared := f[name]; declared {
			diags.Append(config.GetAttribute(ctx, path.Root(name), &value)...)
		}
		if value != nil {
			*field = check.TrimLine(*value)
		}
	}
	diags.Append(config.GetAttribute(ctx, path.Root("labels"), &query.Labels)...)
	return query
}
