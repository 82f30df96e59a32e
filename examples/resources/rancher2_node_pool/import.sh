# <cluster_id>:<pool>
terraform import rancher2_node_pool.workers c-abcde:np-abcde
