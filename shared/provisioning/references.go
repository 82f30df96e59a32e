package provisioning

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Rancher accepts a provisioning cluster that names a missing object, and then never finishes building the cluster.

const (
	machineConfigAPI    = "rke-machine-config.cattle.io/v1"
	credentialNamespace = "cattle-global-data:"
)

// reference is an object that a provisioning cluster names.
type reference struct {
	// argument is where the configuration names it.
	argument string
	// kind is the kind of a machine config, or secretKind, or configMapKind.
	kind, name string
}

const (
	secretKind    = "secret"
	configMapKind = "config map"
)

func referencesOf(cluster wire.Object) []reference {
	var all []reference
	add := func(argument, kind, name string) {
		if name != "" {
			all = append(all, reference{argument, kind, name})
		}
	}
	rke := cluster.Object("spec.rkeConfig")
	for _, pool := range rke.Objects("machinePools") {
		if cmp.Or(pool.String("machineConfigRef.apiVersion"), machineConfigAPI) != machineConfigAPI {
			continue
		}
		of := fmt.Sprintf(" of pool %q", pool.String("name"))
		add("machine_config"+of, pool.String("machineConfigRef.kind"), pool.String("machineConfigRef.name"))
		add("cloud_credential_secret_name"+of, secretKind,
			cmp.Or(pool.String("cloudCredentialSecretName"), cluster.String("spec.cloudCredentialSecretName")))
	}
	add("cloud_credential_name of s3_config", secretKind, rke.String("etcd.s3.cloudCredentialName"))
	registries := rke.Object("registries.configs")
	for _, host := range slices.Sorted(maps.Keys(registries)) {
		add(fmt.Sprintf("auth_config_secret_name of registry %q", host), secretKind,
			wire.AsObject(registries[host]).String("authConfigSecretName"))
		add(fmt.Sprintf("tls_secret_name of registry %q", host), secretKind,
			wire.AsObject(registries[host]).String("tlsSecretName"))
	}
	for _, files := range rke.Objects("machineSelectorFiles") {
		for _, source := range files.Objects("fileSources") {
			// Rancher's webhook creates the secret for a pod security template.
			if name := source.String("secret.name"); !IsPodSecurityFile(name) {
				add("machine_selector_files", secretKind, name)
			}
			add("machine_selector_files", configMapKind, source.String("configMap.name"))
		}
	}
	return all
}

// IsPodSecurityFile recognises the secret that Rancher's webhook adds to a cluster with a pod security template.
func IsPodSecurityFile(secretName string) bool {
	return strings.HasSuffix(secretName, "-admission-configuration-psact")
}

// checkReferences refuses a cluster that newly names an object which does not exist.
// An object that is hidden from this user passes, since Rancher reads it with its own rights.
func (s ClusterStore) checkReferences(ctx context.Context, before, wanted wire.Object) error {
	namespace, checked := wanted.String("metadata.namespace"), map[reference]bool{}
	had := referencesOf(before)
	for _, ref := range referencesOf(wanted) {
		if slices.Contains(had, ref) || checked[reference{"", ref.kind, ref.name}] {
			continue
		}
		checked[reference{"", ref.kind, ref.name}] = true
		// Nothing waits for a cluster with no pools, so its files and secrets may be made after it.
		needed := len(wanted.Objects(poolsPath)) > 0
		missing, err := s.findReference(ctx, namespace, ref, needed)
		switch {
		case err != nil:
			return fmt.Errorf("checking %s: %w", ref.argument, err)
		case missing != nil && needed:
			return fmt.Errorf("%s names %w. Correct the argument, or create the object if it is missing",
				ref.argument, missing)
		case missing != nil:
			shared.Warn(ctx, "The cluster names something that does not exist yet",
				"%s names %v. The cluster's nodes wait until it exists.", ref.argument, missing)
		}
	}
	return nil
}

// findReference returns what is wrong with a reference in missing. With mayAppear, it waits a moment for an object
// that the same apply may be creating.
func (s ClusterStore) findReference(
	ctx context.Context, namespace string, ref reference, mayAppear bool,
) (missing, err error) {
	plural, plain := map[string]string{secretKind: "secrets", configMapKind: "configmaps"}[ref.kind]
	col, id := MachineConfigs(s.Clients, ref.kind).Collection, namespace+"/"+ref.name
	where := fmt.Sprintf(" in the Fleet workspace %q", namespace)
	isCredential := strings.HasPrefix(ref.argument, "cloud_credential")
	switch {
	case isCredential && strings.HasPrefix(ref.name, credentialNamespace):
		col, id, where, ref.kind = s.Clients.Management("cloudCredentials"), ref.name, "", "cloud credential"
	case plain:
		col = s.Clients.Kubernetes("local", plural)
	}
	object, err := col.Read(ctx, id, rest.Rules{Lagging: func(e *rest.Error) bool { return mayAppear && e.NotFound() }})
	switch e := rest.AsError(err); {
	case err == nil && !plain && object.String("kind") != ref.kind:
		return fmt.Errorf("the kind %q, which Rancher spells %q", ref.kind, object.String("kind")), nil
	case e.NotFound() && isCredential && where != "":
		return fmt.Errorf("%q, which is neither a cloud credential's id nor a secret%s%s",
			ref.name, where, s.credentialHint(ctx, ref.name)), nil
	case e.NotFound():
		return fmt.Errorf("the %s %q, which does not exist%s", ref.kind, ref.name, where), nil
	case e.UnknownType() && !plain:
		driver, err := NodeDrivers(s.Clients).named(ctx, MachineDriver(ref.kind))
		if rest.AsError(err).NotFound() || err == nil && !driver.Bool("active") {
			return fmt.Errorf("the kind %q, which belongs to no active node driver. "+
				"Use the kind of a rancher2_machine_config_v2", ref.kind), nil
		}
		return nil, nil
	case shared.IsMissingOrHidden(err):
		return nil, nil
	}
	return nil, err
}

// credentialHint gives the id of a credential, for a user who has written the credential's name in place of its id.
func (s ClusterStore) credentialHint(ctx context.Context, name string) string {
	credential, err := s.Clients.Management("cloudCredentials").Find(ctx, url.Values{"name": {name}})
	if err != nil {
		return ""
	}
	return fmt.Sprintf(": the credential of that name has the id %q", credential.String("id"))
}

// PoolsUsing names the pools whose machines are made from a machine config, as "<cluster>/<pool>".
func (s ClusterStore) PoolsUsing(ctx context.Context, kind, id string) ([]string, error) {
	namespace, name, _ := strings.Cut(id, "/")
	clusters, err := s.List(ctx, url.Values{"metadata.namespace": {namespace}})
	var pools []string
	for _, cluster := range clusters {
		for _, pool := range cluster.Objects(poolsPath) {
			if pool.String("machineConfigRef.kind") == kind && pool.String("machineConfigRef.name") == name {
				pools = append(pools, cluster.String("metadata.name")+"/"+pool.String("name"))
			}
		}
	}
	return pools, err
}
