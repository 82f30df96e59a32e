# In all namespaces: <project_id>.<id>. The id starts with the backing namespace of the project.
terraform import rancher2_registry.images local:p-abcde.local-p-abcde:images
# In one namespace: <namespace_id>.<project_id>.<id>
terraform import rancher2_registry.images checkout.local:p-abcde.checkout:images
