# <cluster_id>/<name>, where the name is the objects' label terraform.cattle.io/manifest-set
terraform import rancher2_manifest_set.shop local/set-abcdefghijkl
