terraform import rancher2_cluster_driver.example kd-abcde
