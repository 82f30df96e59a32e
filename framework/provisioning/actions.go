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

const (
	builtClusterDescription = "The cluster: the `id` or the `cluster_v1_id` of a `rancher2_cluster_v2`."
	rke2OrK3sDescription    = "The cluster: the `id` or the `cluster_v1_id` of a `rancher2_cluster_v2`, " +
		"or the `id` of an imported `rancher2_cluster`, which needs Rancher 2.15 or later."
)

// Actions returns the area's actions.
func Actions() []fw.Action {
	return []fw.Action{takeSnapshot(), restoreSnapshot(), rotateCertificates(), rotateKeys(), redeployAgent()}
}

// eitherID accepts the id of a v3 cluster, or of a provisioning cluster.
func eitherID() []validator.String {
	return []validator.String{fw.NotBlank(), fw.Check(func(id string) error {
		workspace, name, _ := strings.Cut(id, "/")
		if check.DNSLabel(workspace) == nil && check.DNSSubdomain(name) == nil {
			return nil
		}
		return check.ClusterID(id)
	})}
}

// withClusterID returns the attributes of an action that has only cluster_id so far.
func withClusterID(description string) map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"cluster_id": schema.StringAttribute{Description: description, Required: true, Validators: eitherID()},
	}
}

// onCluster makes an action's hook out of work on the cluster that cluster_id names.
func onCluster(
	work func(context.Context, provisioning.Operator, mapping.Values) error,
) func(context.Context, *shared.Clients, mapping.Values) error {
	return func(ctx context.Context, c *shared.Clients, config mapping.Values) error {
		cluster, err := provisioning.OperatorOf(ctx, c, config.String("cluster_id"))
		if err != nil {
			return err
		}
		return work(ctx, cluster, config)
	}
}

func takeSnapshot() fw.Action {
	return fw.Action{
		Type: "rancher2_take_etcd_snapshot", Verb: "take an etcd snapshot", Timeout: 30 * time.Minute,
		Description: "Takes a snapshot of etcd in an RKE2 or K3s cluster, and waits until Rancher lists the " +
			"snapshot. In a `rancher2_cluster_v2` that has an S3 store, it also waits for the upload.",
		Attributes: withClusterID(rke2OrK3sDescription),
		Run: onCluster(func(ctx context.Context, cluster provisioning.Operator, _ mapping.Values) error {
			return cluster.TakeSnapshot(ctx)
		}),
	}
}

func rotateCertificates() fw.Action {
	services := provisioning.CertificateServices()
	attributes := withClusterID(builtClusterDescription)
	attributes["services"] = schema.ListAttribute{
		Description: "Services whose certificates are rotated, out of `" + strings.Join(services, "`, `") + "`. " +
			"When omitted, all are rotated. A service of the other distribution is refused, " +
			"and so is `supervisor` unless another service selects the server nodes.",
		Optional: true, ElementType: types.StringType,
		Validators: []validator.List{
			listvalidator.NoNullValues(), listvalidator.ValueStringsAre(fw.NotBlank()), fw.OneOf(services...),
		},
	}
	return fw.Action{
		Type: "rancher2_rotate_certificates", Verb: "rotate the certificates", Timeout: time.Hour,
		Description: "Rotates the certificates of an RKE2 or K3s cluster that Rancher builds, " +
			"and waits until every node has restarted with its new certificates.",
		Attributes: attributes,
		Run: onCluster(func(ctx context.Context, cluster provisioning.Operator, config mapping.Values) error {
			var chosen []string
			for _, service := range config.Strings("services") {
				chosen = append(chosen, strings.ToLower(strings.TrimSpace(service)))
			}
			return cluster.RotateCertificates(ctx, chosen)
		}),
	}
}

func rotateKeys() fw.Action {
	attributes := withClusterID(rke2OrK3sDescription)
	attributes["withdraw"] = schema.BoolAttribute{
		Description: "Whether to take back a rotation that has failed or is stuck, in place of starting one. " +
			"The nodes keep whatever keys the rotation has given them. Defaults to `false`.",
		Optional: true,
	}
	return fw.Action{
		Type: "rancher2_rotate_encryption_keys", Verb: "rotate the encryption keys", Timeout: time.Hour,
		Description: "Gives an RKE2 or K3s cluster a new key for its secrets, and waits until every secret is " +
			"encrypted with that key. Take an etcd snapshot first: a rotation that fails can need a restore.",
		Attributes: attributes,
		Run: onCluster(func(ctx context.Context, cluster provisioning.Operator, config mapping.Values) error {
			if config.Bool("withdraw") {
				return cluster.WithdrawKeyRotation(ctx)
			}
			return cluster.RotateEncryptionKeys(ctx)
		}),
	}
}

func redeployAgent() fw.Action {
	return fw.Action{
		Type: "rancher2_redeploy_agent", Verb: "redeploy the agent", Timeout: 10 * time.Minute,
		Description: "Has Rancher apply its agent's manifest to a connected cluster again, " +
			"replaces the agent's pods, and waits until the new pods are connected.",
		Attributes: withClusterID("The cluster: the `id` of a `rancher2_cluster` or of a `rancher2_cluster_v2`."),
		Run: func(ctx context.Context, c *shared.Clients, config mapping.Values) error {
			id, err := provisioning.Clusters(c).ManagementID(ctx, config.String("cluster_id"))
			if err != nil {
				return err
			}
			return clusters.RedeployAgent(ctx, c, id)
		},
	}
}
