package compat_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
)

// schemaOf gives each resource's type on the server. A block that is a type of its own follows a dot.
var schemaOf = map[string]string{
	"audit_policy": "v1:auditlog.cattle.io.auditpolicy", "catalog_v2": "v1:catalog.cattle.io.clusterrepo", "cluster_v2": "v1:provisioning.cattle.io.cluster",
	"certificate": "namespacedCertificate", "registry": "namespacedDockerCredential", "secret": "namespacedSecret",
	"cloud_credential": "cloudCredential", "cluster": "cluster", "cluster_driver": "kontainerDriver", "node_driver": "nodeDriver",
	"feature": "feature", "setting": "setting", "namespace": "namespace", "project": "project", "oidc_client": "oidcClient", "user": "user",
	"global_role": "globalRole", "global_role_binding": "globalRoleBinding", "role_template": "roleTemplate",
	"cluster_role_template_binding": "clusterRoleTemplateBinding", "project_role_template_binding": "projectRoleTemplateBinding",
	"pod_security_admission_configuration_template": "podSecurityAdmissionConfigurationTemplate",
	"cluster_registration_token":                    "clusterRegistrationToken", "token": "token", "custom_user_token": "token",

	"auth_config_activedirectory": "activeDirectoryConfig", "auth_config_adfs": "adfsConfig", "auth_config_azuread": "azureADConfig",
	"auth_config_cognito": "cognitoConfig", "auth_config_freeipa": "freeIpaConfig", "auth_config_generic_oidc": "genericOIDCConfig",
	"auth_config_github": "githubConfig", "auth_config_githubapp": "githubAppConfig", "auth_config_keycloak": "keyCloakConfig",
	"auth_config_keycloak_oidc": "keyCloakOIDCConfig", "auth_config_okta": "oktaConfig", "auth_config_openldap": "openLdapConfig", "auth_config_ping": "pingConfig",

	"machine_config_v2.amazonec2_config": "amazonec2config", "machine_config_v2.azure_config": "azureconfig",
	"machine_config_v2.digitalocean_config": "digitaloceanconfig", "machine_config_v2.vsphere_config": "vmwarevsphereconfig",
}

// noSchema gives the reason why some resources have none to compare with.
var noSchema = map[string]string{
	"it is no single object":                           `bootstrap|cluster_sync|app_v2|(cluster|project)_members`,
	"it sets only the project of a namespace":          `project_namespace`,
	"Rancher 2.15 no longer has the type":              `node_pool`,
	"the server lists no fields for a Kubernetes type": `secret_v2|config_map_v2|storage_class_v2|cluster_proxy_config_v2|fleet_.*|manifest(_set|_patch)?`,
}

// noArgument gives, by reason, the writable fields that have no argument, as "<resource>:<path>". A path covers all below it.
var noArgument = map[string]string{
	"Rancher sets it": `auth_config_.*:logoutAllSupported (.*_binding|cluster_registration_token):namespaceId project:(namespaceId|resourceQuota.usedLimit) oidc_client:name
		.*token:(activityLastSeenAt|authProvider|current|groupPrincipals|isDerived|lastUsedAt|providerInfo|userPrincipal|labels|annotations)
		cluster_v2:spec.(clusterAPIConfig|rkeConfig.(infrastructureRef|machinePools.(dynamicSchemaSpec|taints.timeAdded)))`,
	"it is written from other arguments": `role_template:(cluster|project)CreatorDefault cluster:okeEngineConfig.(name|displayName|driverName)
		global_role:(inheritedN|n)amespacedRules cloud_credential:(alibaba|hetzner)credentialConfig registry:registries.\*.auth
		cluster_v2:spec.rkeConfig.machinePools.machineConfigRef.namespace`,
	"it asks for an operation, and is no setting":                                  `catalog_v2:spec.forceUpdate cluster_v2:spec.(redeploySystemAgentGeneration|rkeConfig.provisionGeneration)`,
	"the webhook refuses it":                                                       `global_role:inheritedFleetWorkspacePermissions.resourceRules.nonResourceURLs`,
	"rancher2_secret_v2 is for these":                                              `secret:(immutable|kind|stringData)`,
	"it comes with a Kubernetes type, and needs objects beside Rancher's own pods": `cluster:agentEnvVars.valueFrom .*:.*overrideResourceRequirements.claims`,
	"it is a cloud operator's, whose rules no test here holds": `cluster:aliConfig cluster:eksConfig.ebsCSIDriver
		cluster:aksConfig.(nodePools.vnetSubnetID|privateDnsZone)
		cluster:gkeConfig.(customerManagedEncryptionKey|nodePools.config.bootDiskKmsKey)
		machine_config_v2.(amazonec2_config:keypairName|azure_config:plan)`,
	"it is seldom set, and an update keeps it": `auth_config_okta:openLdapConfig auth_config_.*:(clientAuthenticatedSearch|rancherApiHost)
		auth_config_azuread:(deviceAuthEndpoint|endSessionEndpoint|logoutAllEnabled|logoutAllForced)
		catalog_v2:spec.(basicAuthSecretName|disableSameOriginCheck) node_driver:addCloudCredential registry:registries.\*.(description|email)
		cluster:(agentImageOverride|defaultClusterRoleForProjectMembers|importedConfig.kubeConfig)`,
}

func matcher(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + strings.Join(strings.Fields(pattern), "|") + `)(\..*)?$`)
}

// modelled returns the wire paths of an object's attributes. Each stands for all that lies below it.
func modelled(object mapping.Object, prefix string) (paths []string) {
	for name, f := range object {
		path := prefix + f.WirePath(name)
		switch {
		case f.Local:
		case f.Kind != mapping.KindBlock:
			paths = append(paths, path)
		case f.Wire == mapping.Inline:
			paths = append(paths, modelled(f.Fields, prefix)...)
		case f.Shape == mapping.ShapeKeyed:
			paths = append(paths, modelled(f.Fields, path+".*.")...)
		default:
			paths = append(paths, modelled(f.Fields, path+".")...)
		}
	}
	return paths
}

func TestEveryWritableFieldIsAnArgumentOrHasAReason(t *testing.T) {
	t.Parallel()
	r, objects := acctest.StandIn(t), map[string]mapping.Object{}
	for _, def := range samples.Types().Resources {
		name := strings.TrimPrefix(def.Name, "rancher2_")
		objects[name] = def.Fields
		compared := slices.ContainsFunc(slices.Collect(maps.Keys(schemaOf)), func(key string) bool { return strings.HasPrefix(key+".", name+".") })
		if !compared && !matcher(strings.Join(slices.Collect(maps.Values(noSchema)), " ")).MatchString(name) {
			t.Errorf("%s is neither in schemaOf nor in noSchema", def.Name)
		}
	}
	unused := map[string]*regexp.Regexp{}
	for _, patterns := range noArgument {
		for pattern := range strings.FieldsSeq(patterns) {
			unused[pattern] = matcher(pattern)
		}
	}
	excuses := maps.Clone(unused)
	for _, key := range slices.Sorted(maps.Keys(schemaOf)) {
		name, block, _ := strings.Cut(key, ".")
		object := objects[name]
		if block != "" {
			object = object[block].Fields
		}
		writable, have := r.WritableFields(schemaOf[key]), modelled(object, "")
		if len(writable) == 0 || len(have) == 0 {
			t.Errorf("%s has %d attributes, and %s %d writable fields", key, len(have), schemaOf[key], len(writable))
		}
		for _, path := range writable {
			covered := slices.ContainsFunc(have, func(own string) bool { return strings.HasPrefix(path+".", own+".") || strings.HasPrefix(own, path+".") })
			for pattern, excuse := range excuses {
				if !covered && excuse.MatchString(key+":"+path) {
					covered = true
					delete(unused, pattern)
				}
			}
			if !covered {
				t.Errorf("%s:%s has no argument: add one, or give the reason in noArgument", key, path)
			}
		}
	}
	acctest.Equal(t, "the entries that excuse nothing", slices.Sorted(maps.Keys(unused)), nil)
}
