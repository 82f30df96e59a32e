package standin

// machineFields gives the fields of each node driver's machine configs, in the notation of driverFields.
// The first four have a schema on a new server. Google's and OpenStack's fields are as recorded, and the next three as
// the contract lists them. Hetzner does not ship with Rancher: it stands for any driver that a user installs.
func machineFields() map[string]string {
	return map[string]string{
		"amazonec2": "", "azure": "", "digitalocean": "", "vmwarevsphere": "",
		"google": `address authEncodedJson diskSize diskType externalFirewallRulePrefix internalFirewallRulePrefix machineImage machineType network
			openPort[] preemptible? project subnetwork tags useExisting? useInternalIp? useInternalIpOnly? userdata username=docker-user vmLabels zone
			scopes=https://www.googleapis.com/auth/devstorage.read_only,https://www.googleapis.com/auth/logging.write,https://www.googleapis.com/auth/monitoring.write`,
		"openstack": `activeTimeout=200 applicationCredentialId applicationCredentialName applicationCredentialSecret authUrl availabilityZone
			bootFromVolume? cacert configDrive? domainId domainName endpointType flavorId flavorName floatingipPool imageId imageName insecure? ipVersion=4
			keypairName netId netName novaNetwork? password privateKeyFile region secGroups serverGroupId serverGroupName sshPort=22 sshUser=root
			tenantDomainId tenantDomainName tenantId tenantName userDataFile userDomainId userDomainName userId username volumeDevicePath volumeId
			volumeName volumeSize=0 volumeType`,
		"harvester": `cpuCount=2 diskBus diskInfo diskSize=0 imageName memorySize=4 networkData networkInfo networkModel networkName reservedMemorySize
			sshPassword sshUser userData vmAffinity vmNamespace`,
		"linode": `authorizedUsers createPrivateIp? dockerPort=2376 image instanceType label region rootPass sshPort=22 sshUser stackscript
			stackscriptData swapSize=512 tags token uaPrefix`,
		"nutanix": `bootType=legacy cloudInit cluster diskSize=0 endpoint insecure? password port=9440 project storageContainer timeout=300 username
			vmCategories[] vmCores=1 vmCpuPassthrough? vmCpus=2 vmGpu[] vmImage vmImageSize=0 vmMem=2048 vmNetwork[] vmSerialPort?`,
		"hetzner": "apiToken* image=ubuntu-24.04 networks[] serverLocation serverType=cx22 sshPort=22 sshUser=root usePrivateNetwork? userData",
	}
}

// credentialFields is the same for the credentials that a new server has no schema of.
func credentialFields() map[string]string {
	return map[string]string{
		"harvester": "clusterId clusterType kubeconfigContent*", "hetzner": "apiToken* serverLocation", "linode": "token*",
		"nutanix": "endpoint username password* port=9440", "openstack": "password*",
	}
}

// defineDriverSchema adds a v3 schema that is served only while its node driver is active.
func (w *world) defineDriverSchema(driver, suffix, names string) {
	w.defineFields(driver+suffix, driverFields(names))
	w.driverSchemas[driver+suffix] = driver
}
