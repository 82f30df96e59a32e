# terraform apply -invoke=action.rancher2_redeploy_agent.shop
action "rancher2_redeploy_agent" "shop" {
  config {
    cluster_id = "fleet-default/shop"
  }
}
