# The cluster's id
terraform import rancher2_cluster_sync.warehouse c-abcde
