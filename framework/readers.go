package framework

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-rancher2/framework/access"
	"terraform-provider-rancher2/framework/clusters"
	"terraform-provider-rancher2/framework/fleet"
	"terraform-provider-rancher2/framework/identity"
	"terraform-provider-rancher2/framework/manifests"
	"terraform-provider-rancher2/framework/projects"
	"terraform-provider-rancher2/framework/provisioning"
	"terraform-provider-rancher2/framework/workloads"
)

func (p *rancherProvider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{identity.NewEphemeralToken, clusters.NewKubeconfig}
}

func (p *rancherProvider) ListResources(context.Context) (all []func() list.ListResource) {
	for _, lister := range slices.Concat(access.Lists(), clusters.Lists(), fleet.Lists(), identity.Lists(),
		manifests.Lists(), projects.Lists(), provisioning.Lists(), workloads.Lists()) {
		all = append(all, lister.New)
	}
	return all
}
