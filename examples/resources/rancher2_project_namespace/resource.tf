resource "rancher2_project" "platform" {
  cluster_id = "local"
  name       = "Platform"
}

# A Helm chart or an operator has created this namespace.
resource "rancher2_project_namespace" "monitoring" {
  project_id = rancher2_project.platform.id
  name       = "monitoring"
}
