# <cluster_id>.<name>
terraform import rancher2_storage_class_v2.fast local.fast
