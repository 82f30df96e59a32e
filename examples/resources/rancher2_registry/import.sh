# In all namespaces: <project_id>.<the project's backing namespace>:<name>
terraform import rancher2_registry.images local:p-abcde.local-p-abcde:images
# In one namespace: <namespace>.<project_id>.<namespace>:<name>
terraform import rancher2_registry.images checkout.local:p-abcde.checkout:images
