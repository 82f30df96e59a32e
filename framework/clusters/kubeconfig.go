// Package clusters holds the framework's types for clusters.
package clusters

import (
	"context"
	"errors"
	"math"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
)

const (
	kubeconfigType = "rancher2_kubeconfig"
	// These hold the token and its cluster in the private data, for Close.
	tokenKey, clusterKey = "token", "cluster"
)

type kubeconfig struct{ fw.Ephemeral }

// NewKubeconfig returns the ephemeral rancher2_kubeconfig.
func NewKubeconfig() ephemeral.EphemeralResource { return &kubeconfig{} }

type kubeconfigModel struct {
	ClusterID     types.String `tfsdk:"cluster_id"`
	TTL           types.Int64  `tfsdk:"kube_config_ttl"`
	File          types.String `tfsdk:"kube_config"`
	Host          types.String `tfsdk:"host"`
	Token         types.String `tfsdk:"token"`
	CACertificate types.String `tfsdk:"cluster_ca_certificate"`
}

func (*kubeconfig) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = kubeconfigType
}

func (*kubeconfig) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A kubeconfig of the provider's user for the length of one plan or apply. " +
			"Its token is good for one cluster only, and is revoked at the end. No plan or state holds it. " +
			"Needs Terraform 1.10 or OpenTofu 1.11, or later.",
		Attributes: map[string]schema.Attribute{
			"cluster_id": schema.StringAttribute{
				Description: "Cluster to reach. For a `rancher2_cluster_v2`, give its `cluster_v1_id`.",
				Required:    true, Validators: []validator.String{fw.NotBlank(), fw.Check(check.ClusterID)},
			},
			"kube_config_ttl": schema.Int64Attribute{
				Description: "Seconds after which the token expires, should the run be killed or last longer. " +
					"When omitted or 0, 72 hours, or Rancher's setting `kubeconfig-default-token-ttl-minutes` if " +
					"that is less.",
				Optional: true, Validators: []validator.Int64{int64validator.Between(0, math.MaxInt32)},
			},
			"kube_config": schema.StringAttribute{Description: "The whole file.", Computed: true, Sensitive: true},
			"host": schema.StringAttribute{
				Description: "Address of the cluster's API, through Rancher.", Computed: true,
			},
			"token": schema.StringAttribute{
				Description: "Bearer token for `host`.", Computed: true, Sensitive: true,
			},
			"cluster_ca_certificate": schema.StringAttribute{
				Description: "Certificate authority of `host`, as PEM. " +
					"Empty when Rancher's certificate is from a public authority.", Computed: true,
			},
		},
	}
}

func (k *kubeconfig) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	var m kubeconfigModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	id := fw.Text(m.ClusterID)
	fw.Open(ctx, resp, lifecycle.Subject(kubeconfigType, id), func(ctx context.Context) error {
		config, err := clusters.Clusters(k.Clients).
			NewKubeconfig(ctx, id, clusters.KubeconfigTerms{TTL: int(m.TTL.ValueInt64()), Unattended: true})
		if err != nil && config.Token != "" {
			// Terraform does not call Close after a failed Open.
			return errors.Join(err, clusters.Clusters(k.Clients).RevokeKubeconfigToken(ctx, id, config.Token))
		} else if err != nil {
			return err
		}
		m.File, m.Host = types.StringValue(config.File), types.StringValue(config.Host)
		m.Token, m.CACertificate = types.StringValue(config.Token), types.StringValue(config.CACertificate)
		fw.Remember(ctx, resp.Private, tokenKey, config.Token, &resp.Diagnostics)
		fw.Remember(ctx, resp.Private, clusterKey, id, &resp.Diagnostics)
		resp.Diagnostics.Append(resp.Result.Set(ctx, &m)...)
		return nil
	})
}

func (k *kubeconfig) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	token := fw.Recall[string](ctx, req.Private, tokenKey, &resp.Diagnostics)
	if token == "" {
		return
	}
	id := fw.Recall[string](ctx, req.Private, clusterKey, &resp.Diagnostics)
	_, secret := identity.SplitToken(token)
	fw.Call(rest.WithSecrets(ctx, secret), &resp.Diagnostics, "revoke the token of", kubeconfigType,
		func(ctx context.Context) error {
			return clusters.Clusters(k.Clients).RevokeKubeconfigToken(ctx, id, token)
		})
}
