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

// warnOfNewMachines says what the one field that a plan shows does not. The block is the one that the state has.
func warnOfNewMachines(ctx context.Context, plan *lifecycle.Plan, block string) {
	if block == "" || !changesMachines(plan, block) {
		return
	}
	switch pools, err := provisioning.Clusters(plan.Clients).PoolsUsing(ctx, plan.Prior.String("kind"), plan.ID); {
	case err != nil:
		shared.Warn(ctx, replacesMachines, "When %q changes, Rancher replaces every machine of each pool that uses it. Those pools cannot be listed: %v.", plan.ID, err)
	case len(pools) > 0:
		shared.Warn(ctx, replacesMachines, "When %q changes, Rancher replaces every machine of the pools that use it: %s. "+
			"What is kept on those machines alone is lost. Each pool's rolling_update and drain_before_delete say how it goes.", plan.ID, strings.Join(pools, ", "))
	}
}

func changesMachines(plan *lifecycle.Plan, block string) bool {
	// A field that only moves between the two maps is the same to Rancher.
	return plan.Changes(block) && (block != customMachine || customDriver(plan.Prior, block) != customDriver(plan.Config, block) ||
		!mapping.Known(plan.Config[block]) || !mapping.Known(plan.Prior[block]) || !maps.Equal(allFields(plan.Prior.Object(block+".0")), allFields(plan.Config.Object(block+".0"))))
}

// refusePublicAddress is for an argument that promises private machines and that Rancher lacks. A machine config that has it already stays as it is.
func refusePublicAddress(plan *lifecycle.Plan) error {
	config, prior := plan.Config.Object("azure_config.0"), plan.Prior.Object("azure_config.0")
	if config.Bool("private_address_only") && wire.IsZero(config["no_public_ip"]) && !prior.Bool("private_address_only") {
		return errors.New("private_address_only has no effect, since Rancher has no such setting, and the machines would get public addresses: set no_public_ip = true, or remove it")
	}
	return nil
}
