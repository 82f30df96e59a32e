package provisioning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/shared/wire"
)

// The checks in this file fail the plan for a change that Rancher would refuse, or would store and never carry out.

func validateCluster(config mapping.Values) mapping.Problems {
	diags := append(validateAuthEndpoint(config), warnOfUnknownServices(config)...)
	for _, pool := range config.Objects(statePools) {
		if wire.IsZero(pool["etcd_role"]) && wire.IsZero(pool["control_plane_role"]) &&
			wire.IsZero(pool["worker_role"]) {
			diags = append(diags, mapping.Problem{
				Summary: "A machine pool has no role",
				Detail: fmt.Sprintf("Give pool %q at least one of etcd_role, control_plane_role and worker_role: "+
					"Rancher builds nothing for a cluster with such a pool.", pool.String("name")),
			})
		}
		if fault := autoscalingFault(pool); fault != "" {
			diags = append(diags, mapping.Problem{
				Summary: "Invalid autoscaling bounds",
				Detail:  fmt.Sprintf("In pool %q, %s.", pool.String("name"), fault),
			})
		}
	}
	return diags
}

// warnOfUnknownServices only warns, since a rotation that is long past may have named such a service.
// The plan of a new rotation refuses the service.
func warnOfUnknownServices(config mapping.Values) (diags mapping.Problems) {
	const path = "rke_config.0.rotate_certificates.0.services"
	for _, service := range config.Strings(path) {
		if known := provisioning.CertificateServices(); service != "" && !slices.Contains(known, service) {
			diags = append(diags, mapping.Problem{
				Warning: true, Path: path, Summary: fmt.Sprintf("Unknown service %q", service),
				Detail: fmt.Sprintf("Rancher picks the nodes by their services, and none has %q. Did you mean %q?",
					service, check.Nearest(service, known)),
			})
		}
	}
	return diags
}

// autoscalingFault says which rule of Rancher's custom resource a pool's bounds break, or returns "".
func autoscalingFault(pool mapping.Values) string {
	least, most := pool["autoscaling_min_size"], pool["autoscaling_max_size"]
	switch {
	case !mapping.Known(least) || !mapping.Known(most) || wire.IsZero(least) && wire.IsZero(most):
		return ""
	case least == nil || most == nil:
		return "give both autoscaling_min_size and autoscaling_max_size, or neither"
	case wire.AsInt(least) > wire.AsInt(most):
		return "autoscaling_min_size is above autoscaling_max_size"
	case least == 0 && (pool.Bool("etcd_role") || pool.Bool("control_plane_role")):
		return "autoscaling_min_size must be at least 1, since the pool runs etcd or the control plane"
	}
	return ""
}

func validateAuthEndpoint(config mapping.Values) mapping.Problems {
	endpoint := config.Object("local_auth_endpoint.0")
	var detail string
	switch {
	case !endpoint.Bool("use_internal_ca_certs"):
		return nil
	case endpoint.String("ca_certs") != "":
		detail = "Give ca_certs or use_internal_ca_certs, and not both."
	case endpoint.Bool("enabled") && wire.IsZero(endpoint["fqdn"]):
		detail = "use_internal_ca_certs needs an fqdn: Rancher refuses a certificate authority without one."
	default:
		return nil
	}
	return mapping.Problems{{Summary: "Invalid local_auth_endpoint", Detail: detail}}
}

func planCluster(ctx context.Context, plan *lifecycle.Plan) error {
	err := cmp.Or(requireVersion(plan), behaviour.PlanKubeconfig(ctx, plan), planOperations(ctx, plan))
	if err != nil || plan.ID == "" || plan.Changes("name", "fleet_namespace") {
		return err
	}
	warnOfOtherMachineConfig(ctx, plan)
	behaviour.WarnOfRelabelling(ctx, plan, plan.Prior.String("cluster_v1_id"), plan.Prior.String("fleet_namespace"))
	clusterparts.PlanRegistrationToken(plan)
	clusterparts.WarnOfRenamedPools(ctx, plan, statePools)
	return refuseNewDataDirectories(plan)
}

// requireVersion refuses an empty version, unless the cluster has none already. An imported cluster has none in this
// API.
func requireVersion(plan *lifecycle.Plan) error {
	const name = "kubernetes_version"
	if plan.Config[name] != "" || plan.ID != "" && plan.Prior.String(name) == "" {
		return nil
	}
	return errors.New(
		`kubernetes_version is empty, and Rancher cannot build or run a cluster without a version. ` +
			`Give a version such as "v1.34.1+rke2r1". To import a cluster that exists already, use rancher2_cluster`)
}

func refuseNewDataDirectories(plan *lifecycle.Plan) error {
	const block = "rke_config.0.data_directories"
	if plan.Config["rke_config"] == (mapping.Unknown{}) || !mapping.Known(plan.Config.Get(block)) {
		return nil
	}
	// The only change that Rancher accepts is to move the directory from this variable to the argument system_agent.
	moved := clusterparts.Named(plan.Prior.Objects("agent_env_vars"), "name", "CATTLE_AGENT_VAR_DIR")
	for _, name := range dataDirectories().Names() {
		path := block + ".0." + name
		onlyMoved := name == "system_agent" && moved["value"] == plan.Config.String(path)
		if plan.Changes(path) && !onlyMoved {
			return fmt.Errorf("the data_directories of %q are fixed once the cluster exists, and Rancher refuses a "+
				"change. Put %s back to %q. To replace the cluster instead, run `terraform taint` on it",
				plan.ID, name, plan.Prior.String(path))
		}
	}
	return nil
}

func warnOfOtherMachineConfig(ctx context.Context, plan *lifecycle.Plan) {
	for _, pool := range plan.Config.Objects(statePools) {
		was := clusterparts.Named(plan.Prior.Objects(statePools), "name", pool.String("name"))
		differs := func(path string) bool { return pool.Get(path) != was.Get(path) }
		if was != nil && (differs("machine_config.0.name") || differs("machine_config.0.kind")) {
			shared.Warn(ctx, replacesMachines, "Pool %q of %q gets another machine config. "+
				"Rancher then replaces every machine of the pool, unless both configs have the same settings.",
				pool.String("name"), plan.ID)
		}
	}
}
