# <cluster_id>/<kind>[.<group>]/[<namespace>/]<name>
terraform import rancher2_manifest.same_namespace local/NetworkPolicy.networking.k8s.io/default/same-namespace
terraform import rancher2_manifest.shop local/Namespace/shop
