package workloads

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func storageClass() resource.Definition {
	return resource.Definition{
		Name: "rancher2_storage_class_v2",
		Description: "A Kubernetes storage class in any cluster that Rancher manages. " +
			"Replacing it leaves its existing volumes as they are.",
		Timeouts:  lifecycle.Minutes(10),
		Behaviour: behaviour.StorageClassV2(),
		Fields: clusterWide("storage class").With(fields.Object{
			"k8s_provisioner": fields.String("Provisioner that makes the volumes, such as `ebs.csi.aws.com`.").
				Required().ForceNew().Wire("provisioner"),
			"parameters": fields.Map("Settings that are handed to the provisioner.").ForceNew(),
			"reclaim_policy": fields.String("What happens to a volume when its claim is deleted.").
				OneOf("Delete", "Retain").Default("Delete").ForceNew(),
			"volume_binding_mode": fields.String("When a claim gets its volume.").
				OneOf("Immediate", "WaitForFirstConsumer").Default("Immediate").ForceNew(),
			"allow_volume_expansion": fields.Bool("Whether claims may grow.").Clearable(),
			"mount_options": fields.List("Options to mount the volumes with. " +
				"They are sent in this order, and another order alone is no change.").
				Clearable().KeepWhen(behaviour.SameMountOptions),
		}),
	}
}
