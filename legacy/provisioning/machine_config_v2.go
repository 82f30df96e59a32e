package provisioning

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/shared/wire"
)

// machineDrivers returns each driver's block, and the kind of object that it makes.
func machineDrivers() (blocks fields.Object, kinds map[string]string) {
	blocks, kinds = fields.Object{}, map[string]string{}
	add := func(name, kind, cloud string, settings fields.Object) {
		blocks[name], kinds[name] = fields.Block("Machines on "+cloud+".", settings).Wire(mapping.Inline).Shared().
			Always(), kind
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
	blocks[customMachine] = customBlock("Machines of")
	return clusterparts.Exclusive(blocks), kinds
}

func machineConfig() resource.Definition {
	blocks, kinds := machineDrivers()
	timeouts := lifecycle.Minutes(10)
	timeouts.Create = lifecycle.Minutes(3).Create
	return resource.Definition{
		Name: "rancher2_machine_config_v2",
		Description: "A template for the machines of a `rancher2_cluster_v2` pool. " +
			"Give exactly one block, whose node driver must be active. " +
			"Changing to another block replaces the template. Rancher replaces a pool's machines when their template " +
			"changes. The template outlives a cluster that this provider destroys.",
		Timeouts: timeouts,
		Fields: fields.WithKubernetesMetadata(blocks.With(fields.Object{
			"generate_name": fields.String("Middle of the name, which Rancher makes as `nc-<generate_name>-<random>`.").
				Required().ForceNew().
				Check(namePart).Wire("metadata.generateName").As(namePrefix()).KeepWhen(hasFixedName),
			"fleet_namespace": fleetNamespace(),
			"name": fields.String("Name that a pool's `machine_config` refers to.").ReadOnly().
				Wire("metadata.name"),
			"kind": fields.String("Kind that a pool's `machine_config` refers to, such as " +
				"`Amazonec2Config`.").ReadOnly(),
			"resource_version": resourceVersion(),
		})),
		Behaviour: lifecycle.Behaviour{
			Store: func(call *lifecycle.Call) shared.Store {
				if kind := call.Values.String("kind"); kind != "" {
					return provisioning.MachineConfigs(call.Clients, kind)
				}
				if driver := customDriver(call.Values, customMachine); driver != "" {
					return provisioning.MachineConfigs(call.Clients, provisioning.MachineKind(driver))
				}
				return provisioning.MachineConfigs(call.Clients, kinds[clusterparts.Chosen(blocks, call.Values)])
			},
			Import:   namespacedImport(),
			Validate: validateDriver(blocks, customMachine),
			Encode:   encodeCustomMachine,
			Plan: func(ctx context.Context, plan *lifecycle.Plan) error {
				holdBack(ctx, plan)
				clusterparts.ReplaceOnSwap(blocks, plan)
				warnOfNewMachines(ctx, plan, clusterparts.Chosen(blocks, plan.Prior))
				return cmp.Or(refusePublicAddress(plan),
					refuseShownSecrets(ctx, plan, customMachine, provisioning.MachineSchema))
			},
			Read: func(ctx context.Context, call *lifecycle.Call) error {
				if call.Values.String("kind") != "" {
					return call.ReadObject(ctx)
				}
				// An import id does not name the driver.
				object, err := provisioning.FindMachineConfig(ctx, call.Clients, call.ID(),
					slices.Sorted(maps.Values(kinds)))
				if err != nil {
					return err
				}
				return call.SaveObject(ctx, call.ID(), object)
			},
			Decode: func(ctx context.Context, call *lifecycle.Call, object wire.Object, values mapping.Values) error {
				if call.Planned != nil && call.Changed(clusterparts.Chosen(blocks, call.Values)) {
					call.Notes[noteWritten] = true
				}
				// All drivers' blocks were read from the same top-level keys, so those of the other drivers are
				// emptied.
				for name, kind := range kinds {
					if kind != object.String("kind") || customDriver(values, customMachine) != "" {
						values[name] = []any{}
					}
				}
				return decodeCustomMachine(ctx, call, object, values, clusterparts.Chosen(blocks, values))
			},
		},
	}
}

func encodeCustomMachine(ctx context.Context, call *lifecycle.Call, object wire.Object) error {
	driver := customDriver(call.Planned, customMachine)
	if driver == "" || !call.Changed(customMachine) {
		return nil
	}
	known, err := provisioning.MachineFields(ctx, call.Clients, driver)
	if err != nil {
		return err
	}
	return writeCustom(known, object, call.Prior.Object(customMachine+".0"), call.Planned.Object(customMachine+".0"))
}

// decodeCustomMachine fills in the custom block. chosen is the block that the values hold,
// and is empty in the import of a machine config whose driver has no block of its own.
func decodeCustomMachine(
	ctx context.Context, call *lifecycle.Call, object wire.Object, values mapping.Values, chosen string,
) error {
	switch chosen {
	case customMachine:
		values[customMachine] = readCustom(object, values.Object(customMachine+".0"), false)
	case "":
		driver := provisioning.MachineDriver(object.String("kind"))
		known, err := provisioning.MachineFields(ctx, call.Clients, driver)
		if err != nil {
			return err
		}
		values[customMachine] = importCustom(driver, known, object)
	}
	return nil
}

func namePart(value string) error { return check.DNSSubdomain("nc-" + value + "-abcde") }

func namePrefix() mapping.Form {
	return mapping.Form{
		ToWire: func(value any) (any, error) { return "nc-" + wire.AsString(value) + "-", nil },
		FromWire: func(stored any) any {
			return strings.TrimSuffix(strings.TrimPrefix(wire.AsString(stored), "nc-"), "-")
		},
	}
}

// hasFixedName keeps an imported template, whose name was not generated, from being replaced.
func hasFixedName(prior, _ mapping.Values) bool { return prior.String("generate_name") == "" }
