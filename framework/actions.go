package framework

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/action"

	"terraform-provider-rancher2/framework/fleet"
	"terraform-provider-rancher2/framework/provisioning"
	"terraform-provider-rancher2/framework/workloads"
)

func (p *rancherProvider) Actions(context.Context) (all []func() action.Action) {
	for _, a := range slices.Concat(fleet.Actions(), provisioning.Actions(), workloads.Actions()) {
		all = append(all, a.New)
	}
	return all
}
