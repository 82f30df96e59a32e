package clusterparts

import (
	"math"

	"terraform-provider-rancher2/legacy/internal/fields"
)

// Kubeconfig declares a resource's `kube_config` and its arguments. Package behaviour fills, plans and revokes it.
func Kubeconfig() fields.Object {
	return fields.Object{
		"kube_config": fields.String("Kubeconfig of the provider's user, whose token is good for this " +
			"cluster only. A refresh keeps it while it works. Its token is revoked when it is replaced, and when the " +
			"resource is destroyed.").ReadOnly().Sensitive().Local(),
		"generate_kube_config": fields.Bool("Whether to fill `kube_config`. Turning it off revokes the token.").
			Default(true).Local(),
		"kube_config_ttl": fields.Int("Lifetime of the token in `kube_config`, in seconds. "+
			"A change gives a new kubeconfig. When omitted or 0, Rancher's setting "+
			"`kubeconfig-default-token-ttl-minutes` applies, which is 30 days unless it was changed.").
			Between(0, math.MaxInt32).Local(),
	}
}

// LookupKubeconfig is Kubeconfig for a data source.
func LookupKubeconfig() fields.Object {
	all := Kubeconfig()
	return fields.Object{
		"kube_config": all["kube_config"].Describe("Kubeconfig of the provider's user, whose token is good " +
			"for this cluster only. Every read creates a new token."),
		"generate_kube_config": all["generate_kube_config"].Describe("Whether to fill `kube_config`."),
		"kube_config_ttl": all["kube_config_ttl"].Describe("Lifetime of the token in `kube_config`, in seconds. " +
			"A data source cannot revoke the token. When omitted or 0, 72 hours, or Rancher's setting " +
			"`kubeconfig-default-token-ttl-minutes` if that is less."),
	}
}
