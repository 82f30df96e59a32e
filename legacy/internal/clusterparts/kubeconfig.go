package clusterparts

import (
	"math"

	"terraform-provider-rancher2/legacy/internal/fields"
)

// Kubeconfig is a resource's `kube_config` and its arguments. Package behaviour fills, plans and revokes it.
func Kubeconfig() fields.Object {
	return fields.Object{
		"kube_config": fields.String("Kubeconfig of the provider's user, whose token is good for this cluster only. A refresh keeps it while it works. " +
			"Its token is revoked when it is replaced, and when the resource is destroyed.").ReadOnly().Sensitive().Local(),
		"generate_kube_config": fields.Bool("Whether to fill `kube_config`. Turning it off revokes the token.").Default(true).Local(),
		"kube_config_ttl": fields.Int("Seconds that the token of `kube_config` lives. A change gives a new one. "+
			"When omitted or 0, Rancher's setting `kubeconfig-default-token-ttl-minutes` holds, which starts as 30 days.").Between(0, math.MaxInt32).Local(),
	}
}

// LookupKubeconfig is Kubeconfig for a data source.
func LookupKubeconfig() fields.Object {
	all := Kubeconfig()
	return fields.Object{
		"kube_config":          all["kube_config"].Describe("Kubeconfig of the provider's user, whose token is good for this cluster only. Every read mints one."),
		"generate_kube_config": all["generate_kube_config"].Describe("Whether to fill `kube_config`."),
		"kube_config_ttl": all["kube_config_ttl"].Describe("Seconds that the token of `kube_config` lives: a data source cannot revoke it. " +
			"When omitted or 0, 72 hours, or Rancher's setting `kubeconfig-default-token-ttl-minutes` if that is less."),
	}
}
