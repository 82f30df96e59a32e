list "rancher2_user" "all" {
  provider = rancher2
  limit    = 5000
}

list "rancher2_global_role" "all" {
  provider = rancher2
  limit    = 5000
}

list "rancher2_role_template" "all" {
  provider = rancher2
  limit    = 5000
}

list "rancher2_global_role_binding" "all" {
  provider = rancher2
  limit    = 5000
}

list "rancher2_cluster_role_template_binding" "all" {
  provider = rancher2
  limit    = 5000
}

list "rancher2_project_role_template_binding" "all" {
  provider = rancher2
  limit    = 5000
}

list "rancher2_project" "all" {
  provider = rancher2
  limit    = 5000
}

list "rancher2_cluster_v2" "all" {
  provider = rancher2
  limit    = 5000
}

list "rancher2_machine_config_v2" "all" {
  provider = rancher2
  limit    = 5000
}

list "rancher2_namespace" "all" {
  provider = rancher2
  limit    = 5000

  config {
    cluster_id = "local"
  }
}

list "rancher2_catalog_v2" "all" {
  provider = rancher2
  limit    = 5000

  config {
    cluster_id = "local"
  }
}
