# <cluster_id>:<project>
terraform import rancher2_project.shop local:p-abcde
