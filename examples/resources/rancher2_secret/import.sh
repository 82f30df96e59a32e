# In all namespaces: <project_id>.<id>. The id starts with the backing namespace of the project.
terraform import rancher2_secret.database local:p-abcde.local-p-abcde:database
# In one namespace: <namespace_id>.<project_id>.<id>
terraform import rancher2_secret.database checkout.local:p-abcde.checkout:database
