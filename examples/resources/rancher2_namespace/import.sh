# <project_id>.<name>
terraform import rancher2_namespace.checkout local:p-abcde.checkout
# A namespace in no project: <cluster_id>.<name>
terraform import rancher2_namespace.checkout local.checkout
