package framework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"

	"terraform-provider-rancher2/framework/clusters"
	"terraform-provider-rancher2/framework/identity"
)

func (p *rancherProvider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{identity.NewEphemeralToken, clusters.NewKubeconfig}
}
