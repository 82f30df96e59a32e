terraform {
  required_providers {
    rancher2 = { source = "rancher/rancher2" }
  }
}

# RANCHER_URL and RANCHER_TOKEN_KEY configure it.
provider "rancher2" {}
