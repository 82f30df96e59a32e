# <cluster_id>/<kind>[.<group>]/[<namespace>/]<name>. The imported patch starts with no fields.
terraform import rancher2_manifest_patch.pull_secret local/ServiceAccount/default/default
