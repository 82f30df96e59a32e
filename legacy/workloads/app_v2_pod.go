package workloads

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
)

// helmPodFields are the arguments for the pod in which Rancher runs Helm.
func helmPodFields() fields.Object {
	toleration := fields.Object{
		"key": fields.String("Key of the taint. When omitted, `operator` must be `Exists`, and every taint " +
			"is tolerated.").
			Check(check.LabelKey),
		"operator": fields.String("How the taint's value is matched.").Default("Equal").OneOf("Equal", "Exists"),
		"value":    fields.String("Value of the taint, for the operator `Equal`.").Check(check.LabelValue),
		"effect": fields.String("Effect of the taint. When omitted, every effect is tolerated.").
			OneOf("NoSchedule", "PreferNoSchedule", "NoExecute"),
	}
	return fields.Object{
		"operation_toleration": fields.Blocks("Taint that is tolerated by the pod in which Rancher runs Helm. The "+
			"chart's own pods take their tolerations from `values`. A change starts no upgrade.", toleration).Local(),
		"tolerate_control_plane": fields.Bool("Whether the pod in which Rancher runs Helm tolerates the taints " +
			"of the control plane nodes. A change starts no upgrade.").Local(),
	}
}

func helmPodOf(values mapping.Values) (workloads.HelmPod, error) {
	pod := workloads.HelmPod{TolerateControlPlane: values.Bool("tolerate_control_plane")}
	for _, block := range values.Objects("operation_toleration") {
		toleration := wire.Object{}
		blockFields := helmPodFields().Mapping()["operation_toleration"].Fields
		if err := blockFields.Write(toleration, nil, block, false); err != nil {
			return pod, err
		}
		pod.Tolerations = append(pod.Tolerations, wire.WithoutZeros(toleration))
	}
	return pod, nil
}
