resource "rancher2_node_driver" "hetzner" {
  name    = "hetzner"
  active  = true
  builtin = false
  url     = "https://drivers.example.com/docker-machine-driver-hetzner_linux_amd64.tar.gz"

  # The fields that belong in a cloud credential.
  annotations = { privateCredentialFields = "apiToken" }
}
