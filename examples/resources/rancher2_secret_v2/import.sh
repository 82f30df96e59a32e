# <cluster_id>.<namespace>/<name>
terraform import rancher2_secret_v2.database local.default/database
