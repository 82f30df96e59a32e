package provisioning

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/shared"
)

// machineDrivers returns each driver's block, and the kind of object that it makes.
func machineDrivers() (blocks fields.Object, kinds map[string]string) {
	blocks, kinds = fields.Object{}, map[string]string{}
	add := func(name, kind, cloud string, settings fields.Object) {
		blocks[name], kinds[name] = fields.Block("Machines on "+cloud+".", settings).Inline().Always(), kind
	}
	add("amazonec2_config", "Amazonec2Config", "Amazon EC2", amazonMachine())
	add("azure_config", "AzureConfig", "Azure", azureMachine())
	add("digitalocean_config", "DigitaloceanConfig", "DigitalOcean", digitalOceanMachine())
	add("google_config", "GoogleConfig", "Google Compute Engine", googleMachine())
	add("harvester_config", "HarvesterConfig", "Harvester", harvesterMachine())
	add("linode_config", "LinodeConfig", "Linode", linodeMachine())
	add("nutanix_config", "NutanixConfig", "Nutanix", nutanixMachine())
	add("openstack_config", "OpenstackConfig", "OpenStack", openStackMachine())
	add("vsphere_config", "VmwarevsphereConfig", "VMware vSphere", vSphereMachine())
	return clusterparts.Exclusive(blocks), kinds
}

func machineConfig() resource.Definition {
	blocks, kinds := machineDrivers()
	timeouts := resource.Minutes(10)
	timeouts.Create = resource.Minutes(3).Create
	return resource.Definition{
		Name: "rancher2_machine_config_v2",
		Description: "A template for the machines of a `rancher2_cluster_v2` pool. Give exactly one block, whose node driver must be active; changing to another replaces the template. " +
			"Rancher replaces a pool's machines when their template changes, and deletes the template with the cluster.",
		Timeouts: timeouts,
		Store: func(clients *shared.Clients, values fields.Values) shared.Store {
			if kind := values.String("kind"); kind != "" {
				return clients.MachineConfigs(kind)
			}
			return clients.MachineConfigs(kinds[clusterparts.Chosen(blocks, values)])
		},
		Import: namespacedImport(),
		Fields: fields.WithKubernetesMetadata(blocks.With(fields.Object{
			"generate_name": fields.String("Middle of the name, which Rancher makes as `nc-<generate_name>-<random>`.").Required().ForceNew().
				Check(namePart).Wire("metadata.generateName").Convert(namePrefix()).KeepWhen(hasFixedName),
			"fleet_namespace":  fleetNamespace(),
			"name":             fields.String("Name that a pool's `machine_config` refers to.").ReadOnly().Wire("metadata.name"),
			"kind":             fields.String("Kind that a pool's `machine_config` refers to, such as `Amazonec2Config`.").ReadOnly(),
			"resource_version": resourceVersion(),
		})),
		Validate: clusterparts.RequireOne(blocks),
		Plan:     customdiff.Sequence(clusterparts.ReplaceOnSwap(blocks), warnOfFirstEffect),
		Read: func(ctx context.Context, call *resource.Call) error {
			if call.Values.String("kind") != "" {
				return call.ReadObject(ctx)
			}
			// An import id does not name the driver.
			object, err := call.Clients.FindMachineConfig(ctx, call.ID(), slices.Sorted(maps.Values(kinds)))
			if err != nil {
				return err
			}
			return call.SaveObject(ctx, call.ID(), object)
		},
		Decode: func(_ context.Context, _ *resource.Call, object shared.Object, values fields.Values) error {
			// Every block has read the same top-level keys.
			for name, kind := range kinds {
				if kind != object.String("kind") {
					values[name] = []any{}
				}
			}
			return nil
		},
	}
}

func namePart(value string) error { return check.DNSSubdomain("nc-" + value + "-abcde") }

func namePrefix() fields.Codec {
	return fields.Codec{
		ToWire:   func(value any) (any, error) { return "nc-" + shared.AsString(value) + "-", nil },
		FromWire: func(wire any) any { return strings.TrimSuffix(strings.TrimPrefix(shared.AsString(wire), "nc-"), "-") },
	}
}

// hasFixedName keeps an imported template, whose name was not generated, from being replaced.
func hasFixedName(prior, _ fields.Values) bool { return prior.String("generate_name") == "" }

// warnOfFirstEffect covers the arguments that rancher/rancher2 never got to
// Rancher. They stood in its every plan to no effect, so users learnt to ignore them.
func warnOfFirstEffect(ctx context.Context, diff *schema.ResourceDiff, _ any) error {
	for _, path := range []string{
		"amazonec2_config.0.access_key", "amazonec2_config.0.secret_key", "azure_config.0.docker_port",
		"google_config.0.preemptable", "google_config.0.sub_network", "google_config.0.use_internal_ip",
		"google_config.0.use_internal_ip_only", "google_config.0.user_data", "google_config.0.username",
	} {
		if diff.Id() != "" && diff.HasChange(path) {
			shared.Warn(ctx, "This change replaces machines",
				"%s of %q reaches Rancher, which rancher/rancher2 never let it do. Rancher then replaces the machines of every pool that uses this machine config. "+
					"If you have not just changed it, and want the machines kept, remove the argument.", path, diff.Id())
		}
	}
	return nil
}
