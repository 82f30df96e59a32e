resource "rancher2_cloud_credential" "digitalocean" {
  name = "digitalocean"

  digitalocean_credential_config {
    access_token_wo         = var.secrets.digitalocean_token
    access_token_wo_version = 1
  }
}

resource "rancher2_machine_config_v2" "node" {
  generate_name = "production"

  digitalocean_config {
    image  = "ubuntu-24-04-x64"
    region = "fra1"
    size   = "s-4vcpu-8gb"
  }
}

resource "rancher2_cluster_v2" "production" {
  name                         = "production"
  kubernetes_version           = "v1.34.1+rke2r1"
  cloud_credential_secret_name = rancher2_cloud_credential.digitalocean.id
  generate_kube_config         = false

  rke_config {
    machine_pools {
      name               = "all"
      quantity           = 3
      control_plane_role = true
      etcd_role          = true
      worker_role        = true

      machine_config {
        kind = rancher2_machine_config_v2.node.kind
        name = rancher2_machine_config_v2.node.name
      }
    }
  }
}
