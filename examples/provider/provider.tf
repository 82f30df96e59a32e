terraform {
  required_providers {
    rancher2 = { source = "rancher/rancher2" }
  }
}

# The token comes from RANCHER_TOKEN_KEY.
provider "rancher2" {
  api_url = "https://rancher.example.com"
}
