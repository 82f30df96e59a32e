# <cluster_id>:<name>
terraform import rancher2_cluster_registration_token.boot c-m-abcdefgh:node-boot
