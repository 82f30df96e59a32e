list "rancher2_project_members" "all" {
  provider = rancher2
}
