# <cluster_id>:<name>
terraform import rancher2_cluster_role_template_binding.operators local:operators
