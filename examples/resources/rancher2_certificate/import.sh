# In all namespaces: <project_id>.<the project's backing namespace>:<name>
terraform import rancher2_certificate.storefront local:p-abcde.local-p-abcde:storefront
# In one namespace: <namespace>.<project_id>.<namespace>:<name>
terraform import rancher2_certificate.storefront checkout.local:p-abcde.checkout:storefront
