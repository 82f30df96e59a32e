import {
  to = rancher2_registry.images
  identity = {
    namespace_id = "checkout"
    project_id   = "local:p-abcde"
    id           = "checkout:images"
  }
}
