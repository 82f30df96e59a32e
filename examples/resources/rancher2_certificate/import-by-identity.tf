import {
  to = rancher2_certificate.storefront
  identity = {
    namespace_id = "checkout"
    project_id   = "local:p-abcde"
    id           = "checkout:storefront"
  }
}
