# <cluster_id>.<name>
terraform import rancher2_catalog_v2.podinfo local.podinfo
