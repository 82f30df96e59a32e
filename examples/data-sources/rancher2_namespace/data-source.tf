data "rancher2_project" "system" {
  cluster_id = "local"
  name       = "System"
}

data "rancher2_namespace" "kube_system" {
  project_id = data.rancher2_project.system.id
  name       = "kube-system"
}
