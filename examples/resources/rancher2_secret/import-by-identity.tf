import {
  to = rancher2_secret.database
  identity = {
    namespace_id = "checkout"
    project_id   = "local:p-abcde"
    id           = "checkout:database"
  }
}
