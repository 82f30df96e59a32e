package provisioning

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"sigs.k8s.io/yaml"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/shared/wire"
)

const (
	useInternalCA = "local_auth_endpoint.0.use_internal_ca_certs"
	wirePools     = "spec.rkeConfig.machinePools"
	statePools    = "rke_config.0.machine_pools"
)

func clusterV2() resource.Definition {
	spec := clusterparts.Agents().With(fields.Object{
		"kubernetes_version": fields.String("RKE2 or K3s version, such as " +
			"`v1.34.1+rke2r1` or `v1.34.1+k3s1`.").Required().Check(kubernetesVersion),
		"cloud_credential_secret_name": fields.String("Id of the cloud credential for " +
			"pools that name none.").Check(check.ID),
		"default_cluster_role_for_project_members": fields.String("Has no effect: " +
			"Rancher stores the value, and gives nobody the role.").Check(check.ID),
		"default_pod_security_admission_configuration_template_name": fields.String("Pod security template of the " +
			"cluster. What Rancher adds to `rke_config` for it is no change.").Check(check.ID),
		"enable_network_policy": fields.Bool("Whether projects are isolated " +
			"from each other.").Clearable(),
		"local_auth_endpoint": fields.Block("Authorized endpoint, at which "+
			"users reach the cluster without going through Rancher.", authEndpoint()).Wire("localClusterAuthEndpoint"),
		"rke_config": fields.Block("Machines and settings of RKE2 or "+
			"K3s. With no `machine_pools`, nodes join by the registration command.",
			rkeConfig()).Clearable().Shared().Always(),
	})
	return resource.Definition{
		Name: "rancher2_cluster_v2",
		Description: "An RKE2 or K3s cluster that Rancher builds. An update changes only what the configuration " +
			"changed. A create waits for the machines of its pools, and an update until every node has the change.",
		Timeouts: lifecycle.Minutes(30),
		Fields: fields.WithKubernetesMetadata(spec.Under("spec").With(clusterparts.Kubeconfig()).With(fields.Object{
			"name": fields.String("Name of the cluster.").Required().ForceNew().
				Check(check.DNSLabel).Wire("metadata.name"),
			"cluster_v1_id": fields.String("Id of the cluster in the v3 API, which is what every " +
				"`cluster_id` argument takes.").ReadOnly().Wire("status.clusterName"),
			"fleet_namespace":            fleetNamespace(),
			"resource_version":           resourceVersion(),
			"cluster_registration_token": clusterparts.RegistrationToken(),
		})).WithWriteOnly(
			mapping.WriteOnly{For: "rke_config.0.additional_manifest"},
			mapping.WriteOnly{For: "rke_config.0.chart_values"},
			mapping.WriteOnly{For: "rke_config.0.machine_global_config"},
		),
		Behaviour: behaviour.Revoking(lifecycle.Behaviour{
			Store: func(call *lifecycle.Call) shared.Store {
				store := provisioning.Clusters(call.Clients)
				store.V3ID, store.UseInternalCA = call.Values.String("cluster_v1_id"), call.Values.Bool(useInternalCA)
				store.RestoreLocalFile = call.Values.Bool(restoreBlock + ".0.local_file")
				return store
			},
			Import:   namespacedImport(),
			Validate: validateCluster,
			Plan:     planCluster,
			Lookup:   lifecycle.Finding(findCluster),
			Encode:   encodeCluster,
			View:     viewCluster,
			Decode:   decodeCluster,
		}),

		SchemaVersion: 1,
		Upgraders:     map[int]func(mapping.Values) error{0: selectorConfigsToYAML},
	}
}

func clusterV2Lookup() resource.Lookup {
	return resource.Lookup{
		Of: clusterV2(), Description: "Finds an RKE2 or K3s cluster by name.",
		Required: []string{"name"}, Optional: []string{"fleet_namespace"}, Fields: clusterparts.LookupKubeconfig(),
		Omit: []string{
			"cluster_agent_deployment_customization", "fleet_agent_deployment_customization",
			"webhook_deployment_customization", "local_auth_endpoint",
		},
	}
}

func findCluster(ctx context.Context, call *lifecycle.Call) (wire.Object, error) {
	id := call.Values.String("fleet_namespace") + "/" + call.Values.String("name")
	cluster, err := call.Store().Get(ctx, id)
	if errors.Is(err, shared.ErrGone) {
		return nil, fmt.Errorf("cluster %q not found. Check name and fleet_namespace: %w", id, err)
	}
	return cluster, err
}

var versionForm = regexp.MustCompile(`^v\d+\.\d+\.\d+\S*$`)

func kubernetesVersion(value string) error {
	if !versionForm.MatchString(value) {
		return fmt.Errorf("must be a whole version with a leading v and no space around it, such as "+
			"\"v1.34.1+rke2r1\", not %q", value)
	}
	return nil
}

func authEndpoint() fields.Object {
	internal := func(_, planned mapping.Values) bool { return planned.Bool("use_internal_ca_certs") }
	return fields.Object{
		"enabled": fields.Bool("Whether the endpoint is on.").Default(false).OmitEmpty(),
		"fqdn":    fields.String("Host name of a load balancer in front of the control plane."),
		"ca_certs": fields.String("Certificate authority of that host, for the kubeconfig.").
			As(mapping.PEM()).KeepWhen(internal),
		"use_internal_ca_certs": fields.Bool(
			"Whether to fill `ca_certs` with the cluster's own certificate authority.").
			Default(false).Local(),
	}
}

func encodeCluster(_ context.Context, call *lifecycle.Call, cluster wire.Object) error {
	if call.Op == lifecycle.OpCreate {
		// Without rkeConfig, Rancher would wait for a cluster to be imported.
		clusterparts.Fill(cluster, wire.Object{
			"spec": wire.Object{"rkeConfig": wire.Object{}, "enableNetworkPolicy": false},
		})
	}
	for _, pool := range cluster.Objects(wirePools) {
		if name := pool.String("name"); clusterparts.Named(call.Prior.Objects(statePools), "name", name) == nil {
			clusterparts.Fill(pool, wire.Object{"displayName": name})
		}
		// Kubernetes wants both bounds or neither. In the state, a bound of 0 means no bound.
		before := clusterparts.Named(call.Prior.Objects(statePools), "name", pool.String("name"))
		switch {
		case pool.Int("autoscalingMaxSize") > 0:
			clusterparts.Fill(pool, wire.Object{"autoscalingMinSize": 0})
		case before == nil, before.Int("autoscaling_max_size") > 0:
			delete(pool, "autoscalingMinSize")
			delete(pool, "autoscalingMaxSize")
		}
		if len(pool.Object("userdata")) == 0 {
			delete(pool, "userdata")
		}
	}
	return nil
}

// viewCluster hides the changes that actions, Rancher's webhook and the autoscaler make inside the resource's
// arguments.
func viewCluster(call *lifecycle.Call, cluster wire.Object) {
	if call.Op == lifecycle.OpLookup {
		return
	}
	provisioning.HideRequests(cluster)
	hideWebhookChanges(cluster.Object("spec.rkeConfig"), call.Values.String("rke_config.0.machine_global_config"))
	for _, pool := range cluster.Objects(wirePools) {
		known := clusterparts.Named(call.Values.Objects(statePools), "name", pool.String("name"))
		if known["quantity"] != nil && pool["autoscalingMaxSize"] != nil {
			pool["quantity"] = known["quantity"]
		}
	}
}

func decodeCluster(ctx context.Context, call *lifecycle.Call, cluster wire.Object, values mapping.Values) error {
	switch call.Op {
	case lifecycle.OpRead:
		reportHealth(ctx, call, cluster)
	case lifecycle.OpUpdate:
		noteRollback(ctx, call, values)
	default:
	}
	id := values.String("cluster_v1_id")
	if id == "" || behaviour.KeepsKubeconfig(call) {
		return nil
	}
	v3, err := clusters.Clusters(call.Clients).Get(ctx, id)
	if err != nil {
		shared.Warn(ctx, "The cluster's credentials were not refreshed",
			"kube_config and cluster_registration_token are not renewed, because the v3 cluster %q cannot be read. "+
				"The next refresh tries again. Cause: %v.", id, err)
		return behaviour.ReadKubeconfig(ctx, call, nil, values)
	}
	endpoint := values.Object("local_auth_endpoint.0")
	ca := provisioning.ClusterCA(v3)
	if call.Op == lifecycle.OpRead && values.Bool(useInternalCA) && ca != "" && ca != endpoint.String("ca_certs") {
		// The next plan then shows a change, whose apply updates the certificate authority.
		endpoint["use_internal_ca_certs"] = false
	}
	clusterparts.ReadRegistrationToken(ctx, call, v3, values)
	return behaviour.ReadKubeconfig(ctx, call, v3, values)
}

// selectorConfigsToYAML upgrades a state in which each selector's config was a map of strings.
func selectorConfigsToYAML(state mapping.Values) error {
	for _, selector := range state.Objects("rke_config.0.machine_selector_config") {
		if config := selector.Object("config"); config != nil {
			text, err := yaml.Marshal(config)
			if err != nil {
				return err
			}
			selector["config"] = string(text)
		}
	}
	return nil
}
