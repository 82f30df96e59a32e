# <cluster_id>
terraform import rancher2_cluster_members.lab c-abcde
