package provisioning

import (
	"math"
	"strconv"
	"strings"
	"time"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

func machinePool() fields.Object {
	reference := fields.Object{
		"kind":        fields.String("`kind` of the machine config.").Required(),
		"name":        fields.String("`name` of the machine config.").Required().Check(check.ID),
		"api_version": fields.String("API version, for a template that is not one of Rancher's machine configs."),
	}
	rollingUpdate := fields.Object{
		"max_surge": fields.String("Number or percentage of machines above `quantity`.").
			Check(check.NumberOrPercent).As(numberOrText()),
		"max_unavailable": fields.String("Number or percentage of machines that may be down.").
			Check(check.NumberOrPercent).As(numberOrText()),
	}
	return fields.Object{
		"name": fields.String("Name of the pool. " +
			"A new name makes a new pool, with new machines.").Required(),
		"machine_config": fields.Block("The `rancher2_machine_config_v2` that the machines "+
			"are made from.", reference).Required().Wire("machineConfigRef"),
		"cloud_credential_secret_name": fields.String("Id of the pool's cloud credential, in place of the cluster's.").
			Check(check.ID),
		"quantity": fields.Int("Number of machines. Where Rancher's autoscaler manages the "+
			"pool, its changes are no drift.").Default(1).Between(0, math.MaxInt32).Absent(1),
		"control_plane_role": fields.Bool("Whether the machines run the control plane.").OmitEmpty(),
		"etcd_role":          fields.Bool("Whether the machines run etcd.").OmitEmpty(),
		"worker_role":        fields.Bool("Whether the machines run workloads.").OmitEmpty(),
		"machine_os": fields.String("Operating system: `linux` or `windows`.").
			As(mapping.Form{Tidy: strings.ToLower}).Default("linux").Absent("linux").Wire("machineOS"),
		"paused": fields.Bool("Whether Rancher leaves the pool's machines as they are.").
			OmitEmpty(),
		"labels": fields.Map("Labels of the pool's machine deployment.").
			Wire("machineDeploymentLabels"),
		"annotations": fields.Map("Annotations of the pool's machine deployment.").
			Wire("machineDeploymentAnnotations"),
		"machine_labels": fields.Map("Labels of the pool's nodes.").Wire("labels"),
		"taints":         fields.Blocks("Taint of the pool's nodes.", clusterparts.Taint()),
		"rolling_update": fields.Block("How machines are replaced.", rollingUpdate),
		"drain_before_delete": fields.Bool("Whether a node is drained before its machine is deleted.").
			Default(false).OmitEmpty(),
		"node_drain_timeout": fields.Int("Seconds that the drain of `drain_before_delete` may take. " +
			"0 is no limit.").Default(0).OmitEmpty().As(seconds()).Wire("drainBeforeDeleteTimeout"),
		"node_startup_timeout_seconds": fields.Int("Seconds that a new node gets to join before it is replaced.").
			OmitEmpty().As(seconds()).Wire("nodeStartupTimeout"),
		"unhealthy_node_timeout_seconds": fields.Int("Seconds that a node may be unhealthy before it is replaced.").
			OmitEmpty().As(seconds()).Wire("unhealthyNodeTimeout"),
		"max_unhealthy": fields.String("Number or percentage of unhealthy machines above which none " +
			"is replaced.").Check(check.NumberOrPercent),
		"unhealthy_range": fields.String("Unhealthy machines are replaced only while their number is " +
			"in this range, such as `[1-3]`."),
		"hostname_length_limit": hostnameLimit(),

		"autoscaling_min_size": fields.Int("Fewest machines that Rancher's autoscaler leaves. "+
			"It can be 0 only for a pool of workers.").Clearable().Between(0, math.MaxInt32).Needs("2.13"),
		"autoscaling_max_size": fields.Int("Most machines that the autoscaler makes. Give both bounds, or neither.").
			Clearable().Between(0, math.MaxInt32).Needs("2.13"),
		"display_name": fields.String("Name to show for the pool, which starts as its `name`. " +
			"Rancher itself does not use it.").Clearable(),
		"user_data": fields.String("Cloud-config that is merged with Rancher's own. " +
			"It counts only for a Cluster API infrastructure provider, and not for a `rancher2_machine_config_v2`. " +
			"It is not kept secret.").Clearable().As(mapping.Document()).Wire("userdata.inlineUserdata").Needs("2.14"),
	}
}

func hostnameLimit() fields.Field {
	return fields.Int("Length to which Rancher cuts the machines' host names.").Between(10, 63).OmitEmpty()
}

// seconds is a number of seconds that is a duration, such as "1m30s", on the wire.
func seconds() mapping.Form {
	return mapping.Form{
		ToWire: func(value any) (any, error) { return (time.Duration(wire.AsInt(value)) * time.Second).String(), nil },
		FromWire: func(stored any) any {
			// Kubernetes stores only a valid duration here.
			d, _ := time.ParseDuration(wire.AsString(stored))
			return int(d / time.Second)
		},
	}
}

// numberOrText is Kubernetes' IntOrString, where a string must be a percentage.
func numberOrText() mapping.Form {
	return mapping.Form{
		ToWire: func(value any) (any, error) {
			if n, err := strconv.Atoi(wire.AsString(value)); err == nil {
				return n, nil
			}
			return value, nil
		},
		FromWire: func(stored any) any { return stored },
	}
}
