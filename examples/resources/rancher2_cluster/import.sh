terraform import rancher2_cluster.imported c-abcde
