# <cluster_id>/clusterproxyconfig
terraform import rancher2_cluster_proxy_config_v2.shop c-m-abcdefgh/clusterproxyconfig
