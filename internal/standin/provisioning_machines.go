package standin

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

const machineGroup = "rke-machine-config.cattle.io"

func machineKind(kind string) string { return "v1:" + machineGroup + "." + strings.ToLower(kind) }

func registerMachineConfigs(w *world) {
	// The first four have a schema on a new server. Google's and OpenStack's fields are as recorded, and the rest as the contract lists them.
	for driver, names := range map[string]string{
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
	} {
		kind, fields := strings.ToUpper(driver[:1])+driver[1:]+"Config", driverFields(names)
		if names == "" {
			fields = w.schemas[rootManagement][driver+"config"].Fields
		} else {
			w.defineV1(attributes{Group: machineGroup, Version: "v1", Kind: kind, Resource: driver + "configs", Namespaced: true, CRD: true})
		}
		since := map[string]string{}
		for name := range strings.FieldsSeq("httpProtocolIpv6 enablePrimaryIpv6 ipv6AddressCount ipv6AddressOnly serverGroupId serverGroupName") {
			since[name] = "2.13"
		}
		w.add(machineKind(kind), rules{
			present:  func(w *world) bool { return w.driverActive("nodeDriver", driver) },
			validate: func(c *call, _, next object) *reply { return c.applyDriverSchema(fields, next) },
			admit: func(c *call, old, next object) *reply {
				return c.admitCreator(driver+"configs."+machineGroup, old, next)
			},
			since:       since,
			creatorOwns: true,
		})
	}
}

// applyDriverSchema drops unknown fields, checks types, and gives every omitted string and boolean its default.
func (c *call) applyDriverSchema(fields map[string]field, config object) *reply {
	keepFields(config, slices.Collect(maps.Keys(fields))...)
	for name, f := range fields {
		var fits bool
		switch value := config[name]; {
		case f.Type == "array[string]":
			fits = value == nil || len(texts(config, name)) == len(items(config, name)) && items(config, name) != nil
		case f.Type == "boolean" && value == nil:
			config[name], fits = f.Default == true, true
		case f.Type == "boolean":
			_, fits = value.(bool)
		case value == nil:
			config[name], fits = scalarText(f.Default), true
		default:
			_, fits = value.(string)
		}
		if !fits {
			return c.invalid(text(config, "metadata", "name"), "%s: Invalid value: %[1]s in body must be of type %s", name, f.Type)
		}
	}
	c.dropOtherVersions(c.kind, config)
	return nil
}

// admitCreator names the creator in a new object, and lets an update keep or drop that annotation but not set it.
func (c *call) admitCreator(resource string, old, next object) *reply {
	annotations := child(next, "metadata", "annotations")
	creator, optedOut := annotations[creatorAnnotation], annotations["field.cattle.io/no-creator-rbac"] != nil
	switch {
	case creator != nil && (optedOut || old != nil && creator != at(old, "metadata", "annotations", creatorAnnotation)):
		return deniedAs(http.StatusUnprocessableEntity, "Invalid", resource, "creatorID annotation is immutable, and cannot stand beside no-creator-rbac")
	case old == nil && !optedOut:
		ensure(next, "metadata", "annotations")[creatorAnnotation] = c.user
	}
	return nil
}

func registerCloudCredentials(w *world) {
	for driver, names := range map[string]string{
		"harvester": "clusterId clusterType kubeconfigContent*", "linode": "token*",
		"nutanix": "endpoint username password* port=9440", "openstack": "password*",
	} {
		w.defineFields(rootManagement, driver+"credentialconfig", driverFields(names))
		w.defineFields(rootManagement, "cloudCredential", map[string]field{driver + "credentialConfig": writable(driver + "credentialconfig")})
	}
	w.add("cloudCredential", rules{
		input: func(c *call, body object) *reply {
			for key := range body {
				driver, isConfig := strings.CutSuffix(key, "credentialConfig")
				if isConfig && body[key] != nil && (slices.Contains([]string{"s3", "amazonec2", "azure", "google"}, driver) || c.driverActive("nodeDriver", driver)) {
					return nil
				}
			}
			return failure(http.StatusUnprocessableEntity, "MissingRequired", "a Config field must be set")
		},
		id: func(c *call, _ object) string { return "cattle-global-data:" + c.generateName("cc-", 5) },
		validateDelete: func(c *call, r *record) *reply {
			for _, cluster := range c.all("local", provisioningKind) {
				inPool := slices.ContainsFunc(poolsOf(cluster.obj), func(pool object) bool { return pool["cloudCredentialSecretName"] == r.id })
				if text(cluster.obj, "spec", "cloudCredentialSecretName") == r.id || inPool && c.atLeast("2.14") {
					return failure(http.StatusUnprocessableEntity, "InvalidAction", "Cloud credential is currently referenced by provisioning cluster %s", cluster.name())
				}
			}
			return nil
		},
		view: func(_ *call, _ *record, out object) {
			ensure(out, "annotations")
			for key := range out {
				if strings.HasSuffix(key, "credentialConfig") {
					delete(child(out, key), "type")
				}
			}
		},
	})
}
