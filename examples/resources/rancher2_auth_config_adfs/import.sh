# Rancher never returns secrets, so the first apply sends them again.
terraform import rancher2_auth_config_adfs.main adfs
