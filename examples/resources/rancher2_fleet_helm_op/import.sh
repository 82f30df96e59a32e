# <workspace>/<name>
terraform import rancher2_fleet_helm_op.web fleet-default/web
