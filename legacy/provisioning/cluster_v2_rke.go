package provisioning

import (
	"encoding/base64"
	"strings"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

func rkeConfig() fields.Object {
	return fields.Object{
		"machine_global_config": fields.YAML("RKE2 or K3s configuration of every machine, as YAML. " +
			"The order of `kube-apiserver-arg` does not count.").As(mapping.Form{Same: sameGlobalConfig}),
		"chart_values": fields.YAML("Values of the distribution's own charts, as YAML, under each " +
			"chart's name."),
		"additional_manifest": fields.String("Manifest that every server node applies, as one or more YAML " +
			"documents. It compares by meaning.").Check(check.Manifest).
			As(mapping.Form{Tidy: check.Dedent, Same: check.SameManifest}),
		"machine_pools": fields.Blocks("Pool of identical machines, matched with Rancher's by name.",
			machinePool()).Clearable().MatchBy("name"),
		"machine_pool_defaults": fields.Blocks("Settings for pools that lack their own.",
			fields.Object{"hostname_length_limit": hostnameLimit()}).Clearable().One(),
		"machine_selector_config": fields.Blocks("Configuration for the machines that a selector matches.",
			selectorConfig()).Clearable(),
		"data_directories": fields.Blocks("Where the machines keep their data. They are fixed at creation: "+
			"a later change fails the plan.", dataDirectories()).One(),
		"etcd": fields.Block("Snapshots of etcd.", etcd()).Clearable().Shared(),
		"etcd_snapshot_create": fields.Block("Takes a snapshot of etcd.", fields.Object{
			"generation": generation("take another snapshot"),
		}),
		"etcd_snapshot_restore": fields.Block("Restores a snapshot of etcd, when the block is added or its "+
			"`generation` is raised. Any other change to the block is ignored.", snapshotRestore()),
		"rotate_certificates": fields.Block("Rotates the cluster's certificates.", rotateCertificates()),
		"rotate_encryption_keys": fields.Block("Rotates the keys with which the cluster encrypts its secrets. "+
			"Removing the block withdraws a rotation that has not finished.", fields.Object{
			"generation": generation("rotate again").KeepWhen(func(prior, planned mapping.Values) bool {
				return planned.Int("generation") <= prior.Int("generation")
			}),
		}).Clearable(),
		"networking":             fields.Block("Networking of the cluster.", networking()).Clearable().Shared(),
		"registries":             fields.Block("Container registries and their mirrors.", registries()),
		"upgrade_strategy":       fields.Block("How machines are upgraded.", upgradeStrategy()).Shared(),
		"machine_selector_files": selectorFiles().KeepWhen(sameOwnFiles),
		"local_auth_endpoint": fields.Block("Has no effect.", authEndpoint()).Local().KeepWhen(behaviour.Always).
			Deprecated("rke_config.local_auth_endpoint is ignored. Move the block to the top level of the resource."),
	}
}

func generation(to string) fields.Field {
	return fields.Int("Raise this number to " + to + ".").Required()
}

func dataDirectories() fields.Object {
	return fields.Object{
		"system_agent": fields.String("Absolute path for Rancher's system agent."),
		"provisioning": fields.String("Absolute path for provisioning."),
		"k8s_distro":   fields.String("Absolute path for RKE2 or K3s."),
	}
}

func networking() fields.Object {
	return fields.Object{
		"stack_preference": fields.String("IP version that Rancher's health probes use.").OneOf("dual", "ipv6", "ipv4"),
	}
}

func etcd() fields.Object {
	s3 := fields.Object{
		"bucket":                fields.String("Bucket of the snapshots.").Required(),
		"endpoint":              fields.String("Host of the store.").Required(),
		"cloud_credential_name": fields.String("Id of the S3 cloud credential.").Check(check.ID),
		"endpoint_ca": fields.String("Certificate authority of the store.").As(mapping.PEM()).
			Wire("endpointCA"),
		"folder": fields.String("Folder within the bucket."),
		"region": fields.String("Region of the bucket."),
		"retention": fields.Int("Number of snapshots to keep in the store. " +
			"0 is the distribution's default.").Clearable().OmitEmpty().Since("2.14"),
		"skip_ssl_verify": fields.Bool("Whether to accept any certificate from the store.").Default(false).
			OmitEmpty().Wire("skipSSLVerify"),
	}
	return fields.Object{
		"disable_snapshots":      fields.Bool("Whether scheduled snapshots are off.").Default(false).OmitEmpty(),
		"snapshot_schedule_cron": fields.String("When snapshots are taken, as a cron expression."),
		"snapshot_retention":     fields.Int("Number of snapshots to keep on each node.").OmitEmpty(),
		"s3_config":              fields.Block("S3 store that gets a copy of each snapshot.", s3).Wire("s3"),
	}
}

func snapshotRestore() fields.Object {
	return fields.Object{
		"name": fields.String("Name of one of the cluster's snapshots, as the data source " +
			"`rancher2_etcd_snapshots` gives it.").Required().Check(check.ID),
		"local_file": fields.Bool("Whether `name` may be a file in the etcd node's `server/db/snapshots` " +
			"folder, of which Rancher has no record. Nothing can check such a name, and Rancher deletes the node's " +
			"etcd data before it looks for the file.").Local(),
		"restore_rke_config": fields.String("What else to restore: the cluster's Kubernetes version, or all of its "+
			"settings, as they were at the snapshot.").OneOf("none", "kubernetesVersion", "all").
			Wire("restoreRKEConfig"),
		"generation": generation("restore again"),
	}
}

func rotateCertificates() fields.Object {
	return fields.Object{
		"services": fields.List("Services whose certificates are rotated. When omitted, all are.").Sorted().
			As(mapping.Form{Tidy: strings.ToLower}),
		"generation": generation("rotate again"),
	}
}

func registries() fields.Object {
	inBase64 := mapping.Form{
		ToWire: func(value any) (any, error) {
			return base64.StdEncoding.EncodeToString([]byte(wire.AsString(value))), nil
		},
		FromWire: func(stored any) any {
			// Kubernetes stores only valid base64 here.
			text, _ := base64.StdEncoding.DecodeString(wire.AsString(stored))
			return string(text)
		},
	}
	config := fields.Object{
		"hostname": fields.String("Host of the registry.").Required(),
		"auth_config_secret_name": fields.String("Secret, in the cluster's Fleet workspace, with the user name " +
			"and password."),
		"tls_secret_name": fields.String("Secret with a client certificate."),
		"ca_bundle": fields.String("Certificate authority of the registry, as PEM, base64 of PEM or " +
			"base64 of DER.").As(mapping.PEM()).As(inBase64),
		"insecure": fields.Bool("Whether to accept any certificate from the registry.").OmitEmpty().
			Wire("insecureSkipVerify"),
	}
	mirror := fields.Object{
		"hostname":  fields.String("Host of the registry that is mirrored.").Required(),
		"endpoints": fields.List("URLs of its mirrors, in the order in which they are tried.").Wire("endpoint"),
		"rewrites":  fields.Map("Regular expressions for image names, and their replacements.").Wire("rewrite"),
	}
	return fields.Object{
		"configs": fields.Blocks("How to reach a registry.", config).KeyedBy("hostname").LastCounts(),
		"mirrors": fields.Blocks("Mirrors of a registry.", mirror).KeyedBy("hostname").LastCounts(),
	}
}

func upgradeStrategy() fields.Object {
	drain := fields.Object{
		"enabled": fields.Bool("Whether a node is drained before its upgrade.").
			Default(true),
		"force": fields.Bool("Whether to evict pods that no controller manages.").
			Default(false),
		"ignore_daemon_sets": fields.Bool("Whether to go on in spite of a daemon set's pods.").
			Default(true),
		"ignore_errors": fields.Bool("Whether to go on after a failed drain.").Default(false).
			OmitEmpty(),
		"delete_empty_dir_data": fields.Bool("Whether to evict pods with an `emptyDir`, whose " +
			"data is lost.").Default(false),
		"disable_eviction": fields.Bool("Whether to delete pods outright, past their " +
			"disruption budgets.").Default(false),
		"grace_period": fields.Int("Seconds that a pod gets to stop. " +
			"-1 is the pod's own period.").Clearable(),
		"timeout": fields.Int("Seconds after which a drain fails. 0 is never.").
			Clearable(),
		"skip_wait_for_delete_timeout_seconds": fields.Int("Seconds after which a pod that is being deleted is no " +
			"longer waited for.").Clearable(),

		"pre_drain_hooks": drainHooks("Annotations for which a node's drain waits. " +
			"Each must be set on the machine's plan secret, to the value of `rke.cattle.io/pre-drain` there."),
		"post_drain_hooks": drainHooks("Like `pre_drain_hooks`, for the end of a node's upgrade, with the value of " +
			"`rke.cattle.io/post-drain`."),
	}
	return fields.Object{
		"control_plane_concurrency": fields.String("Number or percentage of control plane nodes upgraded at once.").
			Check(check.NumberOrPercent),
		"worker_concurrency": fields.String("Number or percentage of workers upgraded at once.").
			Check(check.NumberOrPercent),
		"control_plane_drain_options": fields.Block("How control plane nodes are drained.", drain),
		"worker_drain_options":        fields.Block("How workers are drained.", drain),
	}
}

func drainHooks(description string) fields.Field {
	each := func(list any, convert func(any) any) []any {
		converted := []any{}
		for _, item := range wire.AsList(list) {
			converted = append(converted, convert(item))
		}
		return converted
	}
	return fields.List(description).Clearable().Check(check.LabelKey).As(mapping.Form{
		ToWire: func(names any) (any, error) {
			return each(names, func(name any) any { return wire.Object{"annotation": name} }), nil
		},
		FromWire: func(hooks any) any {
			return each(hooks, func(hook any) any { return wire.AsObject(hook)["annotation"] })
		},
	})
}

func labelSelector() fields.Field {
	expression := fields.Object{
		"key":      fields.String("Label to test."),
		"operator": fields.String("How the label is tested.").OneOf("In", "NotIn", "Exists", "DoesNotExist"),
		"values":   fields.List("Values for `In` and `NotIn`.").Sorted(),
	}
	return fields.Block("Selects machines by their labels. When omitted, all machines are selected.", fields.Object{
		"match_labels":      fields.Map("Labels that a machine must have."),
		"match_expressions": fields.Blocks("Test that a machine's labels must pass.", expression),
	})
}

func selectorConfig() fields.Object {
	return fields.Object{
		"config": fields.YAML("RKE2 or K3s configuration, as YAML.").
			Default("protect-kernel-defaults: false"),
		"machine_label_selector": labelSelector(),
	}
}

func selectorFiles() fields.Field {
	item := fields.Object{
		"key":         fields.String("Key that holds the file's content.").Required(),
		"path":        fields.String("Absolute path of the file on the machine.").Required(),
		"permissions": fields.String("Mode of the file, in octal."),
		"dynamic":     fields.Bool("Whether a change to the file leaves the node undrained.").OmitEmpty(),
		"hash":        fields.String("Base64 of the content's SHA-256, which Rancher then checks."),
	}
	source := fields.Object{
		"name":                fields.String("Name of the object, in the cluster's Fleet workspace.").Required(),
		"default_permissions": fields.String("Mode, in octal, of the files that have none."),
		"items":               fields.Blocks("File to write.", item),
	}
	sources := fields.Object{
		"secret":    fields.Block("Files from a secret.", source),
		"configmap": fields.Block("Files from a config map.", source).Wire("configMap"),
	}
	return fields.Blocks("Files for the machines that a selector matches.", fields.Object{
		"file_sources":           fields.Blocks("Where the files come from.", sources),
		"machine_label_selector": labelSelector(),
	}).Clearable()
}
