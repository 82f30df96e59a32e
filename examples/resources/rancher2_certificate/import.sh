# In all namespaces: <project_id>.<id>. The id starts with the backing namespace of the project.
terraform import rancher2_certificate.storefront local:p-abcde.local-p-abcde:storefront
# In one namespace: <namespace_id>.<project_id>.<id>
terraform import rancher2_certificate.storefront checkout.local:p-abcde.checkout:storefront
