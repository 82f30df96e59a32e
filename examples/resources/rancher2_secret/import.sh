# In all namespaces: <project_id>.<the project's backing namespace>:<name>
terraform import rancher2_secret.database local:p-abcde.local-p-abcde:database
# In one namespace: <namespace>.<project_id>.<namespace>:<name>
terraform import rancher2_secret.database checkout.local:p-abcde.checkout:database
