data "rancher2_namespace" "many" {
  count      = 200
  project_id = var.project
  name       = "${var.prefix}-${count.index}"
}
