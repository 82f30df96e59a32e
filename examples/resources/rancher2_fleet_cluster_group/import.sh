# <workspace>/<name>
terraform import rancher2_fleet_cluster_group.production fleet-default/production
