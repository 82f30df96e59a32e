package provisioning

import (
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/shared"
)

const replacesMachines = "This change replaces machines"

// warnOfNewMachines says what the one field that a plan shows does not.
func warnOfNewMachines(blocks fields.Object) schema.CustomizeDiffFunc {
	return func(ctx context.Context, diff *schema.ResourceDiff, meta any) error {
		if diff.Id() == "" || !changesMachines(blocks, diff) {
			return nil
		}
		clients, _ := meta.(*shared.Clients)
		kind, _ := diff.GetChange("kind")
		switch pools, err := clients.ProvisioningClusters().PoolsUsing(ctx, shared.AsString(kind), diff.Id()); {
		case err != nil:
			shared.Warn(ctx, replacesMachines, "When %q changes, Rancher replaces every machine of each pool that uses it. Those pools cannot be listed: %v.", diff.Id(), err)
		case len(pools) > 0:
			shared.Warn(ctx, replacesMachines, "When %q changes, Rancher replaces every machine of the pools that use it: %s. "+
				"What is kept on those machines alone is lost. Each pool's rolling_update and drain_before_delete say how it goes.", diff.Id(), strings.Join(pools, ", "))
		}
		return nil
	}
}

func changesMachines(blocks fields.Object, diff *schema.ResourceDiff) bool {
	prior, config := blocks.Values(diff.GetRawState()), blocks.Values(diff.GetRawConfig())
	name := clusterparts.Chosen(blocks, prior)
	if name == "" || len(diff.GetChangedKeysPrefix(name)) == 0 {
		return false
	}
	// A field that only moves between the two maps is the same to Rancher.
	return name != customMachine || customDriver(prior, name) != customDriver(config, name) || !diff.GetRawConfig().GetAttr(name).IsWhollyKnown() ||
		!maps.Equal(allFields(prior.Object(name+".0")), allFields(config.Object(name+".0")))
}

// refusePublicAddress is for an argument that promises private machines and that Rancher lacks. A machine config that has it already stays as it is.
func refusePublicAddress(_ context.Context, diff *schema.ResourceDiff, _ any) error {
	const name = "azure_config"
	azure := fields.Object{name: fields.Block("", fields.Object{"private_address_only": fields.Bool(""), "no_public_ip": fields.Bool("")})}
	config, prior := azure.Values(diff.GetRawConfig()).Object(name+".0"), azure.Values(diff.GetRawState()).Object(name+".0")
	if config.Bool("private_address_only") && shared.IsZero(config["no_public_ip"]) && !prior.Bool("private_address_only") {
		return errors.New("private_address_only has no effect, since Rancher has no such setting, and the machines would get public addresses: set no_public_ip = true, or remove it")
	}
	return nil
}
