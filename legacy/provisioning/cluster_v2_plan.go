package provisioning

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/shared"
)

// What Rancher would refuse, or store and never carry out, fails the plan.

func validateCluster(config fields.Values) diag.Diagnostics {
	diags := validateAuthEndpoint(config)
	for _, pool := range config.Objects(statePools) {
		if shared.IsZero(pool["etcd_role"]) && shared.IsZero(pool["control_plane_role"]) && shared.IsZero(pool["worker_role"]) {
			diags = append(diags, diag.Diagnostic{
				Severity: diag.Error, Summary: "A machine pool has no role",
				Detail: fmt.Sprintf("Give pool %q at least one of etcd_role, control_plane_role and worker_role: Rancher builds nothing for a cluster with such a pool.", pool.String("name")),
			})
		}
	}
	return diags
}

func validateAuthEndpoint(config fields.Values) diag.Diagnostics {
	endpoint := config.Object("local_auth_endpoint.0")
	var detail string
	switch {
	case !endpoint.Bool("use_internal_ca_certs"):
		return nil
	case endpoint.String("ca_certs") != "":
		detail = "Give ca_certs or use_internal_ca_certs, and not both."
	case endpoint.Bool("enabled") && shared.IsZero(endpoint["fqdn"]):
		detail = "use_internal_ca_certs needs an fqdn: Rancher refuses a certificate authority without one."
	default:
		return nil
	}
	return diag.Diagnostics{{Severity: diag.Error, Summary: "Invalid local_auth_endpoint", Detail: detail}}
}

// requireVersion lets "" stand for a cluster that has no version, as an imported one in this API has none.
func requireVersion(_ context.Context, diff *schema.ResourceDiff, _ any) error {
	const name = "kubernetes_version"
	version := fields.Object{name: fields.String("")}.Trimmed(true)
	if version.Values(diff.GetRawConfig())[name] != "" || diff.Id() != "" && version.Values(diff.GetRawState()).String(name) == "" {
		return nil
	}
	return errors.New(`kubernetes_version is empty, and Rancher can build or run no cluster without one. Give a version such as "v1.34.1+rke2r1". ` +
		"To import a cluster that exists already, use rancher2_cluster")
}

func staysInPlace(diff *schema.ResourceDiff) bool {
	return diff.Id() != "" && !diff.HasChanges("name", "fleet_namespace")
}

func refuseNewDataDirectories(_ context.Context, diff *schema.ResourceDiff, _ any) error {
	if !staysInPlace(diff) || !diff.NewValueKnown("rke_config") || !diff.NewValueKnown("rke_config.0.data_directories") {
		return nil
	}
	variables, _ := diff.GetChange("agent_env_vars")
	// The one change that Rancher takes is from this variable to the argument.
	moved := clusterparts.Named(fields.Values{"all": variables}.Objects("all"), "name", "CATTLE_AGENT_VAR_DIR")
	for _, name := range dataDirectories().Names() {
		path := "rke_config.0.data_directories.0." + name
		if was, now := diff.GetChange(path); was != now && diff.NewValueKnown(path) && (name != "system_agent" || moved["value"] != now) {
			return fmt.Errorf("the data_directories of %q are fixed once it exists, and Rancher refuses a change. Put %s back to %q. "+
				"To replace the cluster instead, run `terraform taint` on it", diff.Id(), name, was)
		}
	}
	return nil
}

func warnOfOtherMachineConfig(ctx context.Context, diff *schema.ResourceDiff, _ any) error {
	if !staysInPlace(diff) || len(diff.GetChangedKeysPrefix(statePools)) == 0 {
		return nil
	}
	rke := fields.Object{"rke_config": fields.Block("", rkeConfig())}.Trimmed(false)
	had := rke.Values(diff.GetRawState()).Objects(statePools)
	for _, pool := range rke.Values(diff.GetRawConfig()).Objects(statePools) {
		was := clusterparts.Named(had, "name", pool.String("name"))
		differs := func(path string) bool { return pool.Get(path) != was.Get(path) }
		if was != nil && (differs("machine_config.0.name") || differs("machine_config.0.kind")) {
			shared.Warn(ctx, replacesMachines, "Pool %q of %q gets another machine config. Rancher then replaces every machine of the pool, unless the two have the same settings.",
				pool.String("name"), diff.Id())
		}
	}
	return nil
}
