# <cluster_id>.<namespace>/<name>
terraform import rancher2_app_v2.podinfo local.podinfo/podinfo
