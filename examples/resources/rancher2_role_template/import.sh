terraform import rancher2_role_template.deployer rt-abcde
