variable "tls_cert" {
  description = "The certificate and its chain, in PEM."
  type        = string
}

variable "tls_key" {
  description = "The private key, in PEM."
  type        = string
  sensitive   = true
}

resource "rancher2_project" "shop" {
  cluster_id = "local"
  name       = "Shop"
}

resource "rancher2_certificate" "storefront" {
  project_id = rancher2_project.shop.id
  name       = "storefront"
  certs      = base64encode(var.tls_cert)
  key        = base64encode(var.tls_key)
}
