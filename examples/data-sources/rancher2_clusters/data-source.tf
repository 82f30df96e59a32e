data "rancher2_clusters" "production" {
  labels = { environment = "production" }
}

output "cluster_ids" {
  value = { for cluster in data.rancher2_clusters.production.clusters : cluster.name => cluster.id }
}
