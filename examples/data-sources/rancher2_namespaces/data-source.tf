data "rancher2_namespaces" "payments" {
  cluster_id = "local"
  labels     = { team = "payments" }
}

output "namespaces" {
  value = data.rancher2_namespaces.payments.namespaces[*].name
}
