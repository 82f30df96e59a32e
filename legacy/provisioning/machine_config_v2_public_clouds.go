package provisioning

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func amazonMachine() fields.Object {
	return fields.Object{
		"access_key":             fields.String("Id of an access key, in place of a cloud credential.").Sensitive(),
		"ami":                    fields.String("Image to boot.").Required(),
		"block_duration_minutes": fields.String("Minutes for which a spot instance is reserved.").Default("0"),
		"device_name":            fields.String("Name of the root device."),
		"enable_primary_ipv6": fields.Bool("Whether the first IPv6 address is the primary one, and " +
			"never changes.").Default(false).Since("2.13"),
		"encrypt_ebs_volume": fields.Bool("Whether to encrypt the root volume.").Default(false),
		"endpoint":           fields.String("Host or URL of the EC2 API."),
		"http_endpoint": fields.String(
			"Whether the instance metadata service is `enabled` or `disabled`."),
		"http_protocol_ipv6": fields.String("Whether the metadata service is `enabled` on IPv6. " +
			"When omitted, Rancher uses `disabled`.").Default("").ServerDefault("disabled").Since("2.13"),
		"http_tokens": fields.String("Whether the metadata service's tokens are `optional` or " +
			"`required`."),
		"iam_instance_profile": fields.String("IAM instance profile of the machines."),
		"insecure_transport":   fields.Bool("Whether to reach the EC2 API without TLS.").Default(false),
		"instance_type":        fields.String("Instance type.").Default("t3a.medium"),
		"ipv6_address_count": fields.String("Number of IPv6 addresses for each machine.").Default("0").
			Absent("0").Since("2.13"),
		"ipv6_address_only": fields.Bool("Whether the machines have no IPv4 address.").Default(false).
			Since("2.13"),
		"kms_key":               fields.String("KMS key that encrypts the root volume."),
		"monitoring":            fields.Bool("Whether to turn on detailed CloudWatch monitoring.").Default(false),
		"open_port":             fields.List("Ports to open to the internet, such as `8443/tcp`."),
		"private_address_only":  fields.Bool("Whether the machines have no public address.").Default(false),
		"region":                fields.String("Region of the machines.").Required(),
		"request_spot_instance": fields.Bool("Whether to ask for spot instances.").Default(false),
		"retries":               fields.String("Times to retry a failed call to AWS.").Default("5"),
		"root_size":             fields.String("Size of the root volume, in GB.").Default("16"),
		"secret_key":            fields.String("Secret of that access key.").Sensitive(),
		"security_group":        fields.List("Security groups, by name.").Required(),
		"security_group_readonly": fields.Bool("Whether to leave the security groups' rules as they are.").
			Default(false),
		"session_token": fields.String("Session token of temporary credentials.").Sensitive(),
		"spot_price": fields.String("Highest hourly price for a spot instance, in dollars.").
			Default("0.50"),
		"ssh_key_contents": fields.String("Private SSH key with which Rancher signs in.").As(mapping.PEM()).
			Sensitive(),
		"ssh_user":                   fields.String("User that Rancher signs in as.").Default("ubuntu"),
		"subnet_id":                  fields.String("Subnet of the machines.").Required(),
		"tags":                       fields.String("Tags, as `key1,value1,key2,value2`."),
		"use_ebs_optimized_instance": fields.Bool("Whether the instances are optimized for EBS.").Default(false),
		"use_private_address": fields.Bool("Whether Rancher reaches the machines at their private address.").
			Default(false),
		"userdata":    fields.String("Cloud-init user data.").OftenSecret().As(mapping.Document()),
		"volume_type": fields.String("EBS type of the root volume.").Default("gp2"),
		"vpc_id":      fields.String("VPC of the machines.").Required(),
		"zone":        fields.String("Letter of the availability zone, such as `a`.").Required(),
	}
}

func azureMachine() fields.Object {
	return fields.Object{
		"accelerated_networking": fields.Bool("Whether to turn on accelerated networking.").Default(false),
		"availability_set":       fields.String("Availability set of the machines.").Default("docker-machine"),
		"availability_zone":      fields.String("Availability zone, in place of an availability set.").Default(""),
		"client_id": fields.String("Application id of a service principal, in place of a cloud " +
			"credential.").Sensitive(),
		"client_secret": fields.String("Secret of that service principal.").Sensitive(),
		"custom_data": fields.String("Custom data, such as a cloud-init file.").OftenSecret().
			As(mapping.Document()),
		"disk_size":          fields.String("Size of a managed disk, in GB.").Default("30"),
		"dns":                fields.String("DNS label of the public address."),
		"docker_port":        fields.String("Port of the Docker engine.").Default("2376"),
		"environment":        fields.String("Azure cloud.").Default("AzurePublicCloud"),
		"fault_domain_count": fields.String("Fault domains of the availability set.").Default("3"),
		"image": fields.String("Image, as `publisher:offer:sku:version` or a resource id.").
			Default("canonical:UbuntuServer:18.04-LTS:latest"),
		"location":      fields.String("Region of the machines.").Default("westus"),
		"managed_disks": fields.Bool("Whether to use managed disks.").Default(false),
		"no_public_ip":  fields.Bool("Whether the machines have no public address.").Default(false),
		"nsg": fields.String("Network security group, by name or resource id.").
			Default("docker-machine-nsg"),
		"open_port": fields.List("Ports to open to the internet."),
		"private_address_only": fields.Bool("Has no effect, since Rancher has no such setting: it can be true " +
			"only beside `no_public_ip`, which does that.").Default(false).Local().KeepWhen(behaviour.Always),
		"private_ip_address": fields.String("Fixed private address."),
		"resource_group": fields.String("Resource group, which is made if it is missing.").
			Default("docker-machine"),
		"size":                fields.String("Size of the virtual machines.").Default("Standard_D2_v2"),
		"ssh_user":            fields.String("User that Rancher signs in as.").Default("docker-user"),
		"static_public_ip":    fields.Bool("Whether the public address is static.").Default(false),
		"storage_type":        fields.String("Type of the storage account.").Default("Standard_LRS"),
		"subnet":              fields.String("Name of the subnet.").Default("docker-machine"),
		"subnet_prefix":       fields.String("Address range of the subnet.").Default("192.168.0.0/16"),
		"subscription_id":     fields.String("Subscription to work in.").Sensitive(),
		"tags":                fields.String("Tags, as `key1,value1,key2,value2`.").Default(""),
		"tenant_id":           fields.String("Tenant of the service principal.").Sensitive(),
		"update_domain_count": fields.String("Update domains of the availability set.").Default("5"),
		"use_private_ip": fields.Bool("Whether Rancher reaches the machines at their private address.").
			Default(false),
		"use_public_ip_standard_sku": fields.Bool("Whether the public address is of the Standard SKU.").Default(false).
			Wire("enablePublicIpStandardSku"),
		"vnet": fields.String("Virtual network, as `name` or `resource group:name`.").
			Default("docker-machine-vnet"),
	}
}

func digitalOceanMachine() fields.Object {
	return fields.Object{
		"access_token":       fields.String("Access token, in place of a cloud credential.").Sensitive(),
		"backups":            fields.Bool("Whether the droplets are backed up.").Default(false),
		"image":              fields.String("Image to boot.").Default("ubuntu-22-04-x64"),
		"ipv6":               fields.Bool("Whether the droplets have IPv6.").Default(false),
		"monitoring":         fields.Bool("Whether the droplets are monitored.").Default(false),
		"private_networking": fields.Bool("Whether the droplets have a private network.").Default(false),
		"region":             fields.String("Region of the droplets.").Default("nyc3"),
		"size":               fields.String("Size of the droplets.").Default("s-1vcpu-1gb"),
		"ssh_key_contents": fields.String("Private SSH key with which Rancher signs in.").As(mapping.PEM()).
			Sensitive(),
		"ssh_key_fingerprint": fields.String("Fingerprint of an SSH key that DigitalOcean already has.").Sensitive(),
		"ssh_port":            fields.String("Port of SSH.").Default("22"),
		"ssh_user":            fields.String("User that Rancher signs in as.").Default("root"),
		"tags":                fields.String("Tags, with commas between them."),
		"userdata":            fields.String("Cloud-init user data.").OftenSecret().As(mapping.Document()),
	}
}

const googleScopes = "https://www.googleapis.com/auth/devstorage.read_only," +
	"https://www.googleapis.com/auth/logging.write,https://www.googleapis.com/auth/monitoring.write"

func googleMachine() fields.Object {
	return fields.Object{
		"address": fields.String("Static external address, by name or value."),
		"auth_encoded_json": fields.String("Key file of a service account, in place of a cloud credential.").
			Sensitive().As(mapping.Form{Same: sameMapping}),
		"disk_size":                     fields.String("Size of the boot disk, in GB.").Required(),
		"disk_type":                     fields.String("Type of the boot disk, such as `pd-ssd`.").Required(),
		"external_firewall_rule_prefix": fields.String("Prefix of the firewall rule that opens `open_port`."),
		"internal_firewall_rule_prefix": fields.String("Prefix of the firewall rule for traffic between the machines."),
		"machine_image":                 fields.String("Image to boot, as a path within its project.").Required(),
		"machine_type":                  fields.String("Machine type.").Required(),
		"network":                       fields.String("Network of the machines.").Required(),
		"open_port":                     fields.List("Ports to open to the internet, such as `8443/tcp`."),
		"preemptable":                   fields.Bool("Whether the machines are preemptible.").Wire("preemptible"),
		"project":                       fields.String("Project of the machines.").Required(),
		"scopes": fields.String("OAuth scopes of the machines, with commas between them.").
			ServerDefault(googleScopes),
		"sub_network":          fields.String("Subnetwork of the machines.").Wire("subnetwork"),
		"tags":                 fields.String("Network tags, with commas between them."),
		"use_existing":         fields.Bool("Whether to take an existing machine and make none."),
		"use_internal_ip":      fields.Bool("Whether Rancher reaches the machines at their internal address."),
		"use_internal_ip_only": fields.Bool("Whether the machines have no external address."),
		"user_data": fields.String("Cloud-init user data.").OftenSecret().As(mapping.Document()).
			Wire("userdata"),
		"username":  fields.String("User that Rancher signs in as.").ServerDefault("docker-user"),
		"vm_labels": fields.String("Labels, as `key1,value1,key2,value2`."),
		"zone":      fields.String("Zone of the machines.").Required(),
	}
}

// sameMapping compares text that Rancher keeps as it is, and that may not be YAML or JSON at all.
func sameMapping(a, b string) bool { return a != "" && b != "" && check.SameYAML(a, b) }

func linodeMachine() fields.Object {
	return fields.Object{
		"authorized_users": fields.String(
			"Linode users whose SSH keys may sign in as root, with commas between them."),
		"create_private_ip": fields.Bool("Whether the machines get a private address.").Default(false),
		"docker_port":       fields.String("Port of the Docker engine.").Default("2376"),
		"image":             fields.String("Image to boot.").Default("linode/ubuntu18.04"),
		"instance_type":     fields.String("Instance type.").Default("g6-standard-4"),
		"label":             fields.String("Label of the machines."),
		"region":            fields.String("Region of the machines.").Default("us-east"),
		"root_pass":         fields.String("Password of root.").Sensitive(),
		"ssh_port":          fields.String("Port of SSH.").Default("22"),
		"ssh_user":          fields.String("User that Rancher signs in as."),
		"stackscript":       fields.String("StackScript to run, by id or as `user/label`."),
		"stackscript_data": fields.String("Input of the StackScript, as JSON.").OftenSecret().
			As(mapping.Form{Same: sameMapping}),
		"swap_size": fields.String("Size of the swap disk, in MB.").Default("512"),
		"tags":      fields.String("Tags, with commas between them."),
		"token":     fields.String("API token, in place of a cloud credential.").Sensitive(),
		"ua_prefix": fields.String("Prefix of the User-Agent in calls to Linode."),
	}
}
