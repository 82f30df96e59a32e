package manifests

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/wire"
)

type manifestLookup struct{ fw.Lookup[manifestLookupModel] }

// NewManifestLookup returns the data source rancher2_manifest.
func NewManifestLookup() datasource.DataSource {
	return &manifestLookup{fw.Lookup[manifestLookupModel]{
		Type: typeName, Behaviour: lifecycle.Behaviour{Lookup: lookUp},
	}}
}

func (*manifestLookup) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	required := func(description string, rule check.Rule) schema.Attribute {
		validators := []validator.String{fw.NotBlank(), fw.Check(rule)}
		return schema.StringAttribute{Description: description, Required: true, Validators: validators}
	}
	resp.Schema = schema.Schema{
		Description: "Reads a Kubernetes object of any kind, in any cluster that Rancher manages. " +
			"It fails if the object does not exist.",
		Attributes: fw.WithLookupID(map[string]schema.Attribute{
			"cluster_id": required(clusterDescription, check.ClusterID),
			"api_version": required("API version of the kind, such as `apps/v1`. "+
				"If the cluster no longer serves that version, its preferred version is read.", check.APIVersion),
			"kind": required("Kind of the object, such as `Deployment`.", check.Kind),
			"name": required("Name of the object.", check.ObjectName),
			"namespace": schema.StringAttribute{
				Description: "Namespace of the object. When omitted, it is `default` for a namespaced kind.",
				Optional:    true, Validators: []validator.String{fw.Check(check.DNSLabel)},
			},
			shownPart: schema.StringAttribute{
				Description: "The whole object in YAML, for `yamldecode()`, with its status " +
					"and without a Secret's values.",
				Computed: true,
			},
			hiddenPart: schema.StringAttribute{
				Description: "A Secret's `data` in YAML, which the state then holds. It is empty for any other kind.",
				Computed:    true, Sensitive: true,
			},
		}),
	}
}

type manifestLookupModel struct {
	ID              types.String `tfsdk:"id"`
	ClusterID       types.String `tfsdk:"cluster_id" wire:",Local"`
	APIVersion      types.String `tfsdk:"api_version" wire:",Local"`
	Kind            types.String `tfsdk:"kind" wire:",Local"`
	Name            types.String `tfsdk:"name" wire:",Local"`
	Namespace       types.String `tfsdk:"namespace" wire:",Local"`
	Manifest        types.String `tfsdk:"manifest" wire:",Local"`
	SensitiveFields types.String `tfsdk:"sensitive_fields" wire:",Local"`
}

func lookUp(ctx context.Context, call *lifecycle.Call) error {
	arguments := call.Values
	apiVersion := arguments.String("api_version")
	id := manifests.IDOf(arguments.String("cluster_id"), wire.Object{"apiVersion": apiVersion})
	id.Kind, id.Namespace, id.Name = arguments.String("kind"), arguments.String("namespace"), arguments.String("name")
	m := manifests.New(call.Clients, id, apiVersion)
	live, err := m.Get(ctx)
	if err != nil {
		return err
	}
	shown, secret := manifests.SplitSecret(live)
	call.Save(m.ID.String(), mapping.Values{shownPart: check.FormatYAML(shown), hiddenPart: check.FormatYAML(secret)})
	return nil
}
