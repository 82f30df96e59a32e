package provisioning

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/shared/provisioning"
)

type etcdSnapshots struct{ fw.DataSource }

// NewEtcdSnapshots returns the data source rancher2_etcd_snapshots.
func NewEtcdSnapshots() datasource.DataSource { return &etcdSnapshots{} }

func (*etcdSnapshots) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "rancher2_etcd_snapshots"
}

func (*etcdSnapshots) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Lists the etcd snapshots that an RKE2 or K3s cluster can be restored from, the newest first. " +
			"Finding none is no error.",
		Attributes: map[string]schema.Attribute{
			"cluster_id": schema.StringAttribute{
				Description: rke2OrK3sDescription, Required: true, Validators: eitherID(),
			},
			"created_before": schema.StringAttribute{
				Description: "Only those taken before this time, such as `2026-03-01T09:00:00Z`. " +
					"For a restore, give the time when things went wrong. Unset by default.",
				Optional: true, Validators: []validator.String{fw.Check(func(value string) error {
					if _, err := time.Parse(time.RFC3339, value); err != nil {
						return errors.New(`must be a time with its zone, such as "2026-03-01T09:00:00Z"`)
					}
					return nil
				})},
			},
			"snapshots": schema.ListAttribute{
				Description: "The snapshots, without those that failed or whose file is missing. `name` is what a " +
					"restore takes, `created_at` is in UTC, `size` is in bytes, and `storage` is `local` or `s3`.",
				Computed: true, ElementType: types.ObjectType{AttrTypes: map[string]attr.Type{
					"name": types.StringType, "created_at": types.StringType, "node_name": types.StringType,
					"location": types.StringType, "storage": types.StringType, "size": types.Int64Type,
				}},
			},
		},
	}
}

type snapshotRow struct {
	Name      string `tfsdk:"name"`
	CreatedAt string `tfsdk:"created_at"`
	NodeName  string `tfsdk:"node_name"`
	Location  string `tfsdk:"location"`
	Storage   string `tfsdk:"storage"`
	Size      int    `tfsdk:"size"`
}

func (d *etcdSnapshots) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var m struct {
		ClusterID     types.String  `tfsdk:"cluster_id"`
		CreatedBefore types.String  `tfsdk:"created_before"`
		Snapshots     []snapshotRow `tfsdk:"snapshots"`
	}
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	before, _ := time.Parse(time.RFC3339, fw.Text(m.CreatedBefore)) // It is valid, or unset.
	fw.Call(ctx, &resp.Diagnostics, "look up", "rancher2_etcd_snapshots", func(ctx context.Context) error {
		cluster, err := provisioning.OperatorOf(ctx, d.Clients, fw.Text(m.ClusterID))
		if err != nil {
			return err
		}
		all, err := cluster.Snapshots(ctx)
		m.Snapshots = []snapshotRow{}
		for _, snapshot := range all {
			file, taken, storage := snapshot.Object("snapshotFile"), provisioning.SnapshotTime(snapshot), "local"
			if file["s3"] != nil {
				storage = "s3"
			}
			if before.IsZero() || taken.Before(before) {
				m.Snapshots = append(m.Snapshots, snapshotRow{
					snapshot.String("metadata.name"), taken.UTC().Format(time.RFC3339), file.String("nodeName"),
					file.String("location"), storage, file.Int("size"),
				})
			}
		}
		return err
	})
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}
