terraform import rancher2_node_driver.hetzner nd-abcde
