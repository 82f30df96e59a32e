# <fleet_namespace>/<name>
terraform import rancher2_cluster_v2.edge fleet-default/edge
