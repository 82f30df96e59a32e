package provisioning

import (
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func harvesterMachine() fields.Object {
	const in = "harvester_config.0."
	disks, networks := in+"disk_info", in+"network_info"
	// Each of these replaces the older arguments that it conflicts with. Without it, the first of those is required.
	newer := func(description string, older ...string) fields.Field {
		f := fields.String(description).As(mapping.Form{Same: sameMapping}).ConflictsWith(older...)
		// The SDK appends to this slice, so the slice must share no array with the conflicts.
		f.Spec.AtLeastOneOf = []string{older[0]}
		return f
	}
	return fields.Object{
		"vm_namespace":         fields.String("Harvester namespace of the machines.").Required(),
		"cpu_count":            fields.String("Number of CPUs.").Default("2"),
		"memory_size":          fields.String("Memory, in GiB.").Default("4"),
		"reserved_memory_size": fields.String("Memory held back from the guest, in MiB.").ServerDefault("-1"),
		"disk_info": newer("Disks, as JSON with a `disks` list.", in+"image_name", in+"disk_size",
			in+"disk_bus"),
		"disk_bus": fields.String("Bus of the one disk.").ConflictsWith(disks).Deprecated("Use disk_info."),
		"disk_size": fields.String("Size of the one disk, in GiB.").Default("0").ConflictsWith(disks).
			Deprecated("Use disk_info."),
		"image_name": fields.String("Image of the one disk, as `namespace/name`.").ConflictsWith(disks).
			Deprecated("Use disk_info."),
		"network_info": newer("Interfaces, as JSON with an `interfaces` list.", in+"network_name",
			in+"network_model"),
		"network_model": fields.String("Model of the one interface.").ConflictsWith(networks).
			Deprecated("Use network_info."),
		"network_name": fields.String("Network of the one interface, as `namespace/name`.").
			ConflictsWith(networks).Deprecated("Use network_info."),
		"network_data": fields.String("Cloud-init network data, plain or in base64.").As(mapping.Document()),
		"user_data": fields.String("Cloud-init user data, plain or in base64.").OftenSecret().
			As(mapping.Document()),
		"ssh_user":     fields.String("User that Rancher signs in as.").Required(),
		"ssh_password": fields.String("Password of that user.").Sensitive(),
		"vm_affinity": fields.String("Affinity of the machines, as JSON, plain or in base64.").
			As(mapping.Form{Same: sameMapping}),
	}
}

func nutanixMachine() fields.Object {
	return fields.Object{
		"boot_type":          fields.String("Firmware of the machines.").Default("legacy").OneOf("legacy", "uefi"),
		"cloud_init":         fields.String("Cloud-init user data.").OftenSecret().As(mapping.Document()),
		"cluster":            fields.String("Nutanix cluster of the machines.").Required(),
		"disk_size":          fields.String("Size of an extra disk, in GiB.").Default("0"),
		"endpoint":           fields.String("Host of Prism Central, in place of a cloud credential."),
		"insecure":           fields.Bool("Whether to accept any certificate from Prism Central.").Default(false),
		"password":           fields.String("Password of `username`.").Sensitive(),
		"port":               fields.String("Port of Prism Central.").Default("9440"),
		"project":            fields.String("Project of the machines."),
		"storage_container":  fields.String("UUID of the extra disk's storage container."),
		"timeout":            fields.String("Seconds to wait for a machine.").Default("300"),
		"username":           fields.String("User of Prism Central."),
		"vm_categories":      fields.List("Categories, each as `key=value`."),
		"vm_cores":           fields.String("Cores of each virtual CPU.").Default("1"),
		"vm_cpu_passthrough": fields.Bool("Whether the machines see the host's CPU features.").Default(false),
		"vm_cpus":            fields.String("Number of virtual CPUs.").Default("2"),
		"vm_gpu":             fields.List("GPUs to attach, by name."),
		"vm_image":           fields.String("Image to boot.").Required(),
		"vm_image_size":      fields.String("Size to grow the image's disk to, in GiB.").Default("0"),
		"vm_mem":             fields.String("Memory, in MB.").Default("2048"),
		"vm_network":         fields.List("Networks to attach, by name or UUID.").Required(),
		"vm_serial_port":     fields.Bool("Whether the machines have a serial port.").Default(false),
	}
}

func openStackMachine() fields.Object {
	return fields.Object{
		"active_timeout": fields.String("Seconds to wait for a machine to become active.").
			Default("200"),
		"application_credential_id":     fields.String("Id of an application credential."),
		"application_credential_name":   fields.String("Name of an application credential."),
		"application_credential_secret": fields.String("Secret of that application credential.").Sensitive(),
		"auth_url":                      fields.String("URL of the identity service.").Required(),
		"availability_zone":             fields.String("Availability zone of the machines.").Required(),
		"boot_from_volume":              fields.Bool("Whether the machines boot from a volume.").Default(false),
		"cacert":                        fields.String("Certificate authority of the OpenStack API.").As(mapping.PEM()),
		"config_drive":                  fields.Bool("Whether the machines have a configuration drive.").Default(false),
		"domain_id":                     fields.String("Id of the domain."),
		"domain_name":                   fields.String("Name of the domain."),
		"endpoint_type": fields.String("Which endpoints to use: " +
			"`publicURL`, `internalURL` or `adminURL`."),
		"flavor_id":   fields.String("Id of the flavor."),
		"flavor_name": fields.String("Name of the flavor."),
		"floating_ip_pool": fields.String("Pool that gives the machines a floating address.").
			Wire("floatingipPool"),
		"image_id":   fields.String("Id of the image to boot."),
		"image_name": fields.String("Name of the image to boot."),
		"insecure":   fields.Bool("Whether to accept any certificate from the API.").Default(false),
		"ip_version": fields.String("IP version over which Rancher reaches the machines.").
			Default("4"),
		"keypair_name": fields.String("Existing key pair for the machines."),
		"net_id":       fields.String("Id of the network."),
		"net_name":     fields.String("Name of the network."),
		"nova_network": fields.Bool("Whether to use Nova's networking, and not Neutron.").
			Default(false),
		"password": fields.String("Password of `username`, in place of a cloud credential.").
			Sensitive(),
		"private_key_file":   fields.String("Private key of `keypair_name`.").As(mapping.PEM()).Sensitive(),
		"region":             fields.String("Region of the machines.").Required(),
		"sec_groups":         fields.String("Security groups, with commas between them."),
		"server_group_id":    fields.String("Id of the server group.").Since("2.13"),
		"server_group_name":  fields.String("Name of the server group.").Since("2.13"),
		"ssh_port":           fields.String("Port of SSH.").Default("22"),
		"ssh_user":           fields.String("User that Rancher signs in as.").Default("root"),
		"tenant_domain_id":   fields.String("Id of the project's domain."),
		"tenant_domain_name": fields.String("Name of the project's domain."),
		"tenant_id":          fields.String("Id of the project."),
		"tenant_name":        fields.String("Name of the project."),
		"user_data_file":     fields.String("Cloud-init user data.").OftenSecret().As(mapping.Document()),
		"user_domain_id":     fields.String("Id of the user's domain."),
		"user_domain_name":   fields.String("Name of the user's domain."),
		"username":           fields.String("OpenStack user."),
		"volume_device_path": fields.String("Device at which the volume is attached."),
		"volume_id":          fields.String("Id of an existing volume."),
		"volume_name":        fields.String("Name of the volume."),
		"volume_size":        fields.String("Size of a new volume, in GiB.").ServerDefault("0"),
		"volume_type":        fields.String("Type of a new volume."),
	}
}

func vSphereMachine() fields.Object {
	return fields.Object{
		"boot2docker_url": fields.String("ISO to boot, for the `legacy` creation type.").
			Default("https://releases.rancher.com/os/latest/rancheros-vmware.iso"),
		"cfgparam":        fields.List("Configuration parameters, each as `key=value`."),
		"clone_from":      fields.String("Machine or template to clone."),
		"cloud_config":    fields.String("Cloud-init user data.").OftenSecret().As(mapping.Document()),
		"cloudinit":       fields.String("URL of a cloud-init file, for the `legacy` creation type."),
		"content_library": fields.String("Content library that holds the template."),
		"cpu_count":       fields.String("Number of CPUs.").Default("2"),
		"creation_type": fields.String("What the machines are made from.").Default("template").
			OneOf("vm", "template", "library", "legacy"),
		"custom_attributes": fields.List("Custom attributes, each as `key id=value`.").Wire("customAttribute"),
		"datacenter":        fields.String("Datacenter of the machines."),
		"datastore":         fields.String("Datastore of the machines."),
		"datastore_cluster": fields.String("Datastore cluster, in place of a datastore."),
		"disk_size":         fields.String("Size of the disk, in MB.").Default("20480"),
		"folder":            fields.String("Existing folder for the machines."),
		"graceful_shutdown_timeout": fields.String("Seconds that a machine gets to shut down before it is deleted.").
			ServerDefault("0"),
		"hostsystem":     fields.String("Host of the machines."),
		"memory_size":    fields.String("Memory, in MB.").Default("2048"),
		"network":        fields.List("Networks to attach."),
		"os":             fields.String("Operating system: `linux` or `windows`.").Default("linux"),
		"password":       fields.String("Password of `username`.").Sensitive(),
		"pool":           fields.String("Resource pool of the machines."),
		"ssh_password":   fields.String("Password of `ssh_user`.").Sensitive().Default("tcuser"),
		"ssh_port":       fields.String("Port of SSH.").Default("22"),
		"ssh_user":       fields.String("User that Rancher signs in as.").Default("docker"),
		"ssh_user_group": fields.String("Group of that user.").Default("staff"),
		"tags":           fields.List("Tags, by id.").Wire("tag"),
		"username":       fields.String("User of the vCenter, in place of a cloud credential."),
		"vapp_ip_allocation_policy": fields.String("How a vApp gets its addresses.").
			OneOf("dhcp", "fixed", "transient", "fixedAllocated").Wire("vappIpallocationpolicy"),
		"vapp_ip_protocol": fields.String("IP version of a vApp.").OneOf("IPv4", "IPv6").
			Wire("vappIpprotocol"),
		"vapp_property": fields.List("vApp properties, each as `key=value`."),
		"vapp_transport": fields.String("How the OVF environment reaches the guest.").
			OneOf("iso", "com.vmware.guestInfo"),
		"vcenter":      fields.String("Host of the vCenter."),
		"vcenter_port": fields.String("Port of the vCenter.").Default("443"),
	}
}
