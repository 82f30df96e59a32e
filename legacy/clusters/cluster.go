package clusters

import (
	"cmp"
	"context"
	"net/url"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/wire"
)

func cluster() resource.Definition {
	endpoint := fields.Object{
		"enabled": fields.Bool("Whether the endpoint is on. Rancher refuses the endpoint for a new cluster, and for " +
			"a hosted cluster.").Default(true),
		"fqdn":     fields.String("Host name of a load balancer in front of the control plane."),
		"ca_certs": fields.String("Certificate authority of that host, for the kubeconfig.").As(mapping.PEM()),
	}
	return resource.Definition{
		Name: "rancher2_cluster",
		Description: "A cluster that is imported into Rancher, or that Rancher has EKS, AKS, GKE or OKE build. " +
			"With no `*_config` block the cluster is imported, and stays pending until its registration command is " +
			"run. For a new RKE2 or K3s cluster, use `rancher2_cluster_v2`.",
		Timeouts: lifecycle.Minutes(30),
		Fields: fields.WithMetadata(clusterparts.Agents().With(clusterparts.Kubeconfig()).With(projectIDs()).
			With(templateFields()).With(kinds()).With(fields.Object{
			"name":        fields.String("Name of the cluster.").Required().Check(check.DNSLabel),
			"description": fields.String("What the cluster is for."),
			"driver": fields.String("Kind of cluster, which Rancher works out by itself: "+
				"a value here has no effect.").Computed().OneOf("imported", "AKS", "EKS", "GKE", "k3s", "oke",
				"oraclecontainerengine", "rancherKubernetesEngine", "rke2").KeepWhen(behaviour.Always),
			"cluster_auth_endpoint": fields.Block("Authorized endpoint, at which users reach the cluster without "+
				"going through Rancher.", endpoint).Clearable().Wire("localClusterAuthEndpoint").Shared().Always(),
			"default_pod_security_admission_configuration_template_name": fields.String("Pod security template of the cluster.").
				Clearable().Check(check.ID),
			"desired_agent_image": fields.String("Image of the cluster agent, in place of Rancher's choice.").
				Clearable(),
			"desired_auth_image": fields.String("Image of the authorized endpoint's service, in place of " +
				"Rancher's choice.").Clearable(),
			"docker_root_dir": fields.String("Docker's directory on the nodes.").Clearable().
				ServerDefault("/var/lib/docker"),
			"enable_network_policy": fields.Bool("Whether projects are isolated from each other.").Clearable(),
			"fleet_workspace_name": fields.String("Fleet workspace of the cluster.").Clearable().
				ServerDefault("fleet-default").OmitEmpty().Check(check.DNSLabel),
			//nolint:misspell // Rancher's spelling.
			"windows_prefered_cluster": fields.Bool("Whether the cluster is meant to have Windows nodes.").
				ForceNew().Default(false),
			"ca_cert": fields.String("The cluster's certificate authority, as the base64 " +
				"of its PEM.").ReadOnly().Sensitive(),
			"istio_enabled": fields.Bool("Whether Rancher has found Istio in the cluster.").ReadOnly(),
			"enable_cluster_istio": fields.Bool("Always false.").ReadOnly().Local().
				Deprecated("Rancher no longer has this setting. Use istio_enabled."),
			"cluster_registration_token": clusterparts.RegistrationToken(),
		})),
		Behaviour: behaviour.Revoking(lifecycle.Behaviour{
			Store:  func(call *lifecycle.Call) shared.Store { return clusters.Clusters(call.Clients) },
			Import: behaviour.ClusterImport(),
			Validate: func(config mapping.Values) mapping.Problems {
				return append(validateImport(config), validateHosted(config)...)
			},
			Plan: planCluster,
			Lookup: lifecycle.Finding(func(ctx context.Context, call *lifecycle.Call) (wire.Object, error) {
				return call.Find(ctx, url.Values{"name": {call.Values.String("name")}})
			}),
			Create: createCluster,
			Update: updateCluster,
			View:   viewCluster,
			Encode: encodeCluster,
			Decode: decodeCluster,
		}),

		// Newer releases of rancher/rancher2 write schema version 0 again. Such a state needs no conversion.
		SchemaVersion: 2,
		Upgraders:     map[int]func(mapping.Values) error{1: upgradeKubeAPI},
	}
}

func planCluster(ctx context.Context, plan *lifecycle.Plan) error {
	plan.Keep(append(leaveRegistry(plan.Config, plan.Notes), leavePools(plan.Prior, plan.Config, plan.Notes)...)...)
	keepUnwritten(plan)
	warnOfUnsentPools(ctx, plan)
	behaviour.WarnOfWorkspaceMove(ctx, plan)
	behaviour.WarnOfRelabelling(ctx, plan, plan.ID, plan.Prior.String("fleet_workspace_name"))
	clusterparts.PlanRegistrationToken(plan)
	clusterparts.WarnOfRenamedPools(ctx, plan, eksGroups, "aks_config_v2.0.node_pools", "gke_config_v2.0.node_pools")
	return cmp.Or(refuseIgnored(plan), planRKE1(ctx, plan), behaviour.PlanKubeconfig(ctx, plan))
}

func projectIDs() fields.Object {
	return fields.Object{
		"default_project_id": fields.String("Id of the cluster's project `Default`.").ReadOnly().Local(),
		"system_project_id":  fields.String("Id of the cluster's project `System`.").ReadOnly().Local(),
	}
}

// kinds returns the blocks that say what kind of cluster this is.
func kinds() fields.Object {
	notImported := []string{"k3s_config", "oke_config", "rke2_config", "rke_config"}
	registry := fields.Object{
		"private_registry_url": fields.String("Registry from which the cluster pulls Rancher's images. An empty " +
			"string clears it, and so does removing a block that was applied.").Computed().Wire("privateRegistryURL"),
		"private_registry_pull_secrets": fields.List("Names of the secrets with the credentials for " +
			"`private_registry_url`. They must be in the cluster `local`, in the namespace of this cluster's " +
			"Fleet workspace.").
			Check(check.DNSSubdomain).Clearable().Needs("2.15"),
	}
	all := fields.Object{
		"eks_config_v2": fields.Block("An Amazon EKS cluster.", eks()).Computed().Wire("eksConfig"),
		"aks_config_v2": fields.Block("An Azure AKS cluster. When omitted, the current value is kept.", aks()).
			Wire("aksConfig").KeepWhen(clusterparts.Omitted("aks_config_v2")),
		"gke_config_v2": fields.Block("A Google GKE cluster. When omitted, the current value is kept.", gke()).
			Wire("gkeConfig").KeepWhen(clusterparts.Omitted("gke_config_v2")),
		"oke_config": fields.Block("An Oracle OKE cluster, which needs the cluster driver "+
			"`oraclecontainerengine`. When omitted, the current value is kept.",
			oke()).Wire("okeEngineConfig").KeepWhen(clusterparts.Omitted("oke_config")),
		"k3s_config": fields.Block("Upgrades of an imported K3s cluster.", distribution("k3s")).Computed().Shared().
			Always(),
		"rke2_config": fields.Block("Upgrades of an imported RKE2 cluster.", distribution("rke2")).Computed().Shared().
			Always(),
		"rke_config": rke1Config(),
	}
	for _, name := range notImported {
		all[name] = all[name].ConflictsWith("imported_config")
	}
	return clusterparts.Exclusive(all).With(fields.Object{
		"imported_config": fields.Block("Settings of an imported cluster. Beside an EKS, AKS or GKE block it needs "+
			"`imported = true` there.", registry).Shared().ConflictsWith(notImported...),
	})
}

func distribution(name string) fields.Object {
	strategy := fields.Object{
		"drain_server_nodes": fields.Bool("Whether a server node is drained before its upgrade.").Default(false),
		"drain_worker_nodes": fields.Bool("Whether a worker is drained before its upgrade.").Default(false),
		"server_concurrency": fields.Int("Number of server nodes upgraded at once.").Default(1),
		"worker_concurrency": fields.Int("Number of workers upgraded at once.").Default(1),
	}
	return fields.Object{
		"version": fields.String("Version to upgrade the cluster to.").Computed().OmitEmpty().
			Wire("kubernetesVersion"),
		"upgrade_strategy": fields.Block("How nodes are upgraded.", strategy).Computed().Shared().Always().
			Wire(name + "upgradeStrategy"),
	}
}

func encodeCluster(ctx context.Context, call *lifecycle.Call, cluster wire.Object) error {
	if err := refuseRKE1(call); err != nil {
		return err
	}
	if call.Op == lifecycle.OpCreate {
		clusterparts.Fill(cluster, wire.Object{"enableNetworkPolicy": false})
	}
	if call.Changed("imported_config") && wire.IsZero(call.Planned["imported_config"]) {
		if applied.From(ctx).Has("imported_config[0].private_registry_pull_secrets") {
			cluster.Set("importedConfig.privateRegistryPullSecrets", []any{})
		}
		clearRegistry(cluster)
	}
	return encodeHosted(call, cluster)
}

// clearRegistry removes importedConfig, unless that also holds values which somebody else has set.
func clearRegistry(cluster wire.Object) {
	for key, value := range cluster.Object("importedConfig") {
		if key != "type" && key != "privateRegistryURL" && !wire.IsZero(value) {
			cluster.Set("importedConfig.privateRegistryURL", "")
			return
		}
	}
	cluster["importedConfig"] = nil
}

// noteFoundRegistry marks an imported_config that a refresh brought into the state.
const noteFoundRegistry = "found_registry"

// leaveRegistry keeps a registry that no configuration has applied. Without it, an air-gapped cluster cannot pull its
// agent.
func leaveRegistry(config mapping.Values, notes wire.Object) []string {
	if notes.Bool(noteFoundRegistry) && wire.IsZero(config["imported_config"]) {
		return []string{"imported_config"}
	}
	return nil
}

func decodeCluster(ctx context.Context, call *lifecycle.Call, cluster wire.Object, values mapping.Values) error {
	switch {
	case call.Op == lifecycle.OpUpdate && call.Changed("imported_config"):
		delete(call.Notes, noteFoundRegistry)
	case wire.IsZero(call.Values["imported_config"]) && !wire.IsZero(values["imported_config"]):
		call.Notes[noteFoundRegistry] = true
	}
	notePoolsOf(call, cluster, values)
	if call.Op != lifecycle.OpUpdate {
		behaviour.ReadProjects(ctx, call, values)
	}
	clusterparts.ReadRegistrationToken(ctx, call, cluster, values)
	return behaviour.ReadKubeconfig(ctx, call, cluster, values)
}

func clusterLookup() resource.Lookup {
	const template = "default_pod_security_admission_configuration_template_name"
	def := cluster()
	def.Decode = func(ctx context.Context, call *lifecycle.Call, cluster wire.Object, values mapping.Values) error {
		variables := []any{}
		for _, variable := range cluster.Objects("agentEnvVars") {
			variables = append(variables, variable.String("name")+"="+variable.String("value"))
		}
		values["agent_env_vars"] = variables
		return decodeCluster(ctx, call, cluster, values)
	}
	// Terraform treats a computed block as one attribute, so a block that holds keys must be sensitive as a whole.
	results := def.Fields.Mapping().Results()
	return resource.Lookup{
		Of: def, Description: "Finds a cluster by name.",
		Required: []string{"name"}, Optional: []string{template},
		Omit: []string{
			"cluster_agent_deployment_customization", "fleet_agent_deployment_customization",
			"webhook_deployment_customization", "desired_agent_image", "desired_auth_image",
			"docker_root_dir", "enable_cluster_istio", "istio_enabled",
			"windows_prefered_cluster", //nolint:misspell // Rancher's spelling.
		},
		Fields: clusterparts.LookupKubeconfig().With(fields.Object{
			"agent_env_vars": fields.List("Environment variables of Rancher's agents, each as `NAME=value`.").
				ReadOnly().
				Local(),
			"name":       fields.String("Name of the cluster.").Required(),
			"oke_config": fields.Field{Spec: results["oke_config"]}.Sensitive(),
			"rke_config": fields.Field{Spec: results["rke_config"]}.Sensitive(),
			template: def.Fields[template].Describe("Pod security template of the cluster. " +
				"When omitted or given, it does not narrow the search."),
		}),
	}
}
