resource "rancher2_feature" "oidc_provider" {
  name  = "oidc-provider"
  value = true
}

resource "rancher2_oidc_client" "grafana" {
  description   = "Grafana"
  redirect_uris = ["https://grafana.example.com/login/generic_oauth"]

  token_expiration_seconds = 600

  depends_on = [rancher2_feature.oidc_provider]
}
