# The System project of every cluster.
data "rancher2_projects" "system" {
  name = "System"
}

output "system_project_ids" {
  value = data.rancher2_projects.system.ids
}
