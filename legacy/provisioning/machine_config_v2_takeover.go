package provisioning

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// Some arguments of a machine config never reached Rancher from rancher/rancher2. Sending one now would
// replace the machines of every pool that uses it, so they wait for a change that does that anyway.

// noteWritten marks a machine config whose block this provider has written.
const noteWritten = "written"

func neverSent() map[string][]string {
	return map[string][]string{
		"amazonec2_config": {"access_key", "secret_key"},
		"azure_config":     {"docker_port"},
		"openstack_config": {"server_group_id", "server_group_name"},
		"google_config":    {"preemptable", "sub_network", "use_internal_ip", "use_internal_ip_only", "user_data", "username"},
	}
}

// holdBack names the block that differs from its configuration in nothing but those arguments.
func holdBack(blocks fields.Object) func(prior, config, notes fields.Values) []string {
	return func(prior, config, notes fields.Values) []string {
		name := chosenOfBoth(blocks, prior, config)
		if name == "" || notes.Bool(noteWritten) {
			return nil
		}
		others := blocks[name].Spec().Fields.Without(neverSent()[name]...)
		if len(differing(others, others.Names(), prior.Object(name+".0"), config.Object(name+".0"))) > 0 {
			return nil
		}
		return []string{name}
	}
}

func warnOfHeldBack(blocks fields.Object) schema.CustomizeDiffFunc {
	return func(ctx context.Context, diff *schema.ResourceDiff, _ any) error {
		prior, config := blocks.Values(diff.GetRawState()), blocks.Values(diff.GetRawConfig())
		name := chosenOfBoth(blocks, prior, config)
		if name == "" || len(diff.GetChangedKeysPrefix(name)) > 0 {
			return nil
		}
		if held := differing(blocks[name].Spec().Fields, neverSent()[name], prior.Object(name+".0"), config.Object(name+".0")); len(held) > 0 {
			shared.Warn(ctx, "Arguments are held back, to keep the machines",
				"Rancher's copy of %q differs from %s in %s, which rancher/rancher2 never sent. Sending that would replace the machines of every pool that uses it, "+
					"so it waits for the block's next change. To send it now, replace the machine config.", diff.Id(), name, strings.Join(held, ", "))
		}
		return nil
	}
}

// chosenOfBoth returns the block with such arguments that both the state and the configuration have, or "".
func chosenOfBoth(blocks fields.Object, prior, config fields.Values) string {
	for name := range blocks {
		if neverSent()[name] != nil && prior.Object(name+".0") != nil && config.Object(name+".0") != nil {
			return name
		}
	}
	return ""
}

func differing(settings fields.Object, names []string, prior, config fields.Values) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !settings.Changed(name, prior, config) })
}
