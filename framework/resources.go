package framework

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-rancher2/framework/access"
	"terraform-provider-rancher2/framework/clusters"
	"terraform-provider-rancher2/framework/fleet"
	"terraform-provider-rancher2/framework/identity"
	"terraform-provider-rancher2/framework/manifests"
	"terraform-provider-rancher2/framework/projects"
	"terraform-provider-rancher2/framework/provisioning"
	"terraform-provider-rancher2/framework/workloads"
)

// resources lists this half's resources. `make port` adds to it.
func resources() []func() resource.Resource {
	return []func() resource.Resource{
		access.NewAuditPolicy,
		access.NewClusterMembers,
		access.NewProjectMembers,
		fleet.NewClusterGroup,
		fleet.NewGitRepo,
		fleet.NewHelmOp,
		fleet.NewWorkspace,
		identity.NewGlobalRoleBinding,
		identity.NewServiceAccountToken,
		identity.NewSetting,
		identity.NewToken,
		identity.NewUser,
		manifests.NewManifest,
		manifests.NewPatch,
		manifests.NewSet(),
		projects.NewPodSecurityAdmissionConfigurationTemplate,
		projects.NewProjectNamespace,
		projects.NewRegistry,
		provisioning.NewRegistrationToken,
		workloads.NewConfigMapV2,
	}
}

// dataSources lists this half's data sources. `make port` adds to it.
func dataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		clusters.NewClusters,
		identity.NewCurrentUser,
		identity.NewGlobalRoleBindingLookup,
		identity.NewSettingLookup,
		identity.NewUserLookup,
		identity.NewUsers,
		manifests.NewManifestLookup,
		projects.NewNamespaces,
		projects.NewPodSecurityAdmissionConfigurationTemplateLookup,
		projects.NewProjects,
		projects.NewRegistryLookup,
		provisioning.NewEtcdSnapshots,
		workloads.NewConfigMapV2Lookup,
	}
}
