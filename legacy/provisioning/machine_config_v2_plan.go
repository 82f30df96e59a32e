package provisioning

import (
	"context"
	"errors"
	"maps"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/shared/wire"
)

const replacesMachines = "This change replaces machines"

// warnOfNewMachines names the pools whose machines a change replaces, which the plan itself does not show.
// block is the driver's block in the state.
func warnOfNewMachines(ctx context.Context, plan *lifecycle.Plan, block string) {
	if block == "" || !changesMachines(plan, block) {
		return
	}
	pools, err := provisioning.Clusters(plan.Clients).PoolsUsing(ctx, plan.Prior.String("kind"), plan.ID)
	switch {
	case err != nil:
		shared.Warn(ctx, replacesMachines, "When %q changes, Rancher replaces every machine of each pool that uses "+
			"it. Those pools cannot be listed: %v.", plan.ID, err)
	case len(pools) > 0:
		shared.Warn(ctx, replacesMachines, "When %q changes, Rancher replaces every machine of the pools that use "+
			"it: %s. Data that is stored only on those machines is lost. Each pool's rolling_update and "+
			"drain_before_delete control the replacement.", plan.ID, strings.Join(pools, ", "))
	}
}

func changesMachines(plan *lifecycle.Plan, block string) bool {
	switch {
	case !plan.Changes(block):
		return false
	case block != customMachine, customDriver(plan.Prior, block) != customDriver(plan.Config, block):
		return true
	case !mapping.Known(plan.Config[block]), !mapping.Known(plan.Prior[block]):
		return true
	}
	// A field that only moves between fields and secret_fields is no change to Rancher.
	return !maps.Equal(allFields(plan.Prior.Object(block+".0")), allFields(plan.Config.Object(block+".0")))
}

// refusePublicAddress refuses private_address_only, which promises private machines although Rancher has no such
// setting. A machine config that has the argument already is left as it is.
func refusePublicAddress(plan *lifecycle.Plan) error {
	config, prior := plan.Config.Object("azure_config.0"), plan.Prior.Object("azure_config.0")
	if config.Bool("private_address_only") && wire.IsZero(config["no_public_ip"]) &&
		!prior.Bool("private_address_only") {
		return errors.New("private_address_only has no effect, since Rancher has no such setting, and the machines " +
			"would get public addresses. Set no_public_ip = true, or remove private_address_only")
	}
	return nil
}
