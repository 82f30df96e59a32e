# <workspace>/<name>
terraform import rancher2_fleet_helm_op.podinfo fleet-default/podinfo
