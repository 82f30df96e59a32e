package provisioning

import (
	"context"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/provisioning"
)

const provisionedDescription = "The cluster: the `id` or the `cluster_v1_id` of a `rancher2_cluster_v2`."

// eitherID is the id of a v3 cluster, or of a provisioning one.
func eitherID() []validator.String {
	return []validator.String{fw.NotBlank(), fw.Check(func(id string) error {
		if workspace, name, _ := strings.Cut(id, "/"); check.DNSLabel(workspace) == nil && check.DNSSubdomain(name) == nil {
			return nil
		}
		return check.ClusterID(id)
	})}
}

// Actions returns the area's actions.
func Actions() []fw.Action {
	cluster := func(description string) map[string]schema.Attribute {
		return map[string]schema.Attribute{"cluster_id": schema.StringAttribute{Description: description, Required: true, Validators: eitherID()}}
	}
	services := provisioning.CertificateServices()
	certificates := cluster(provisionedDescription)
	certificates["services"] = schema.ListAttribute{
		Description: "Services whose certificates are rotated, out of `" + strings.Join(services, "`, `") + "`. When omitted, all are. " +
			"Those of the other distribution are refused, and so is `supervisor` unless another service selects the server nodes.",
		Optional: true, ElementType: types.StringType,
		Validators: []validator.List{listvalidator.NoNullValues(), listvalidator.ValueStringsAre(fw.NotBlank()), fw.OneOf(services...)},
	}
	keys := cluster(provisionedDescription)
	keys["withdraw"] = schema.BoolAttribute{
		Description: "Whether to take back a rotation that has failed or is stuck, in place of starting one. " +
			"The nodes keep whatever keys the rotation has given them. Defaults to `false`.",
		Optional: true,
	}
	return []fw.Action{{
		Type: "rancher2_take_etcd_snapshot", Verb: "take an etcd snapshot", Timeout: 30 * time.Minute, Attributes: cluster(provisionedDescription),
		Description: "Takes a snapshot of etcd in an RKE2 or K3s cluster that Rancher builds, and waits until Rancher lists it, with its copy in S3 if the cluster has a store.",
		Run: func(ctx context.Context, c *shared.Clients, config mapping.Values) error {
			return provisioning.Clusters(c).TakeSnapshot(ctx, config.String("cluster_id"))
		},
	}, {
		Type: "rancher2_rotate_certificates", Verb: "rotate the certificates", Timeout: time.Hour, Attributes: certificates,
		Description: "Rotates the certificates of an RKE2 or K3s cluster that Rancher builds, and waits until every node has been restarted with its new ones.",
		Run: func(ctx context.Context, c *shared.Clients, config mapping.Values) error {
			return provisioning.Clusters(c).RotateCertificates(ctx, config.String("cluster_id"), strings.Fields(strings.ToLower(strings.Join(config.Strings("services"), " "))))
		},
	}, {
		Type: "rancher2_rotate_encryption_keys", Verb: "rotate the encryption keys", Timeout: time.Hour, Attributes: keys,
		Description: "Gives an RKE2 or K3s cluster that Rancher builds a new key for its secrets, and waits until all are encrypted with it. " +
			"Take an etcd snapshot first: a rotation that fails can need a restore.",
		Run: func(ctx context.Context, c *shared.Clients, config mapping.Values) error {
			if config.Bool("withdraw") {
				return provisioning.Clusters(c).WithdrawKeyRotation(ctx, config.String("cluster_id"))
			}
			return provisioning.Clusters(c).RotateEncryptionKeys(ctx, config.String("cluster_id"))
		},
	}, {
		Type: "rancher2_redeploy_agent", Verb: "redeploy the agent", Timeout: 10 * time.Minute,
		Attributes:  cluster("The cluster: the `id` of a `rancher2_cluster` or of a `rancher2_cluster_v2`."),
		Description: "Has Rancher apply its agent's manifest to a connected cluster again, replaces the agent's pods, and waits until the new ones are connected.",
		Run: func(ctx context.Context, c *shared.Clients, config mapping.Values) error {
			id, err := provisioning.Clusters(c).ManagementID(ctx, config.String("cluster_id"))
			if err != nil {
				return err
			}
			return clusters.RedeployAgent(ctx, c, id)
		},
	}}
}
