ephemeral "rancher2_kubeconfig" "local" {
  cluster_id = "local"
}

provider "kubernetes" {
  host                   = ephemeral.rancher2_kubeconfig.local.host
  token                  = ephemeral.rancher2_kubeconfig.local.token
  cluster_ca_certificate = ephemeral.rancher2_kubeconfig.local.cluster_ca_certificate
}
