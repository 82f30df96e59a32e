package provisioning

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
)

// rancher/rancher2 accepted some arguments of a machine config and never sent them to Rancher. Sending them now would
// replace the machines of every pool that uses the config, so they wait for a change that replaces the machines anyway.

// noteWritten marks a machine config whose block this provider has written.
const noteWritten = "written"

func neverSent() map[string][]string {
	return map[string][]string{
		"amazonec2_config": {"access_key", "secret_key"},
		"azure_config":     {"docker_port"},
		"openstack_config": {"server_group_id", "server_group_name"},
		"google_config": {
			"preemptable", "sub_network", "use_internal_ip", "use_internal_ip_only", "user_data", "username",
		},
	}
}

// holdBack plans no change to a block that differs from its configuration in nothing but those arguments.
func holdBack(ctx context.Context, plan *lifecycle.Plan) {
	for name, unsent := range neverSent() {
		settings, prior, config := plan.Fields[name].Fields, plan.Prior.Object(name+".0"), plan.Config.Object(name+".0")
		// An unknown prior value is a write-only value with a new version, which this provider has sent before.
		if prior == nil || config == nil || !mapping.Known(prior) || plan.Notes.Bool(noteWritten) {
			continue
		}
		differing := slices.DeleteFunc(settings.Names(), func(setting string) bool {
			return !settings.Changed(setting, prior, config)
		})
		if len(differing) == 0 ||
			slices.ContainsFunc(differing, func(setting string) bool { return !slices.Contains(unsent, setting) }) {
			continue
		}
		plan.Keep(name)
		shared.Warn(ctx, "Arguments are held back, to keep the machines",
			"Rancher's copy of %q differs from %s in %s, which rancher/rancher2 never sent. "+
				"Sending those arguments would replace the machines of every pool that uses the config, so they are "+
				"sent with the block's next change. To send them now, replace the machine config.",
			plan.ID, name, strings.Join(differing, ", "))
	}
}
