resource "rancher2_fleet_cluster_group" "production" {
  name = "production"

  selector {
    match_labels = { env = "production" }

    match_expressions {
      key      = "region"
      operator = "In"
      values   = ["eu-west", "eu-north"]
    }
  }
}
