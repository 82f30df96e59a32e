terraform {
  required_providers {
    rancher2 = { source = "rancher/rancher2" }
  }
}

# RANCHER_URL and RANCHER_TOKEN_KEY configure it.
provider "rancher2" {}

variable "digitalocean_token" {
  type      = string
  sensitive = true
}

variable "pools" {
  type = map(object({ size = string, quantity = number, server = optional(bool, false) }))
  default = {
    control = { size = "s-2vcpu-4gb", quantity = 3, server = true }
    web     = { size = "s-4vcpu-8gb", quantity = 2 }
  }
}

resource "rancher2_cloud_credential" "digitalocean" {
  name = "digitalocean"
  digitalocean_credential_config {
    access_token = var.digitalocean_token
  }
  lifecycle { create_before_destroy = true }
}

resource "rancher2_machine_config_v2" "pool" {
  for_each      = var.pools
  generate_name = "shop-${each.key}"
  digitalocean_config {
    image  = "ubuntu-24-04-x64"
    region = "fra1"
    size   = each.value.size
  }
  lifecycle { create_before_destroy = true }
}

resource "rancher2_cluster_v2" "shop" {
  name                         = "shop"
  kubernetes_version           = "v1.34.1+k3s1"
  cloud_credential_secret_name = rancher2_cloud_credential.digitalocean.id
  generate_kube_config         = false

  rke_config {
    dynamic "machine_pools" {
      for_each = var.pools
      content {
        name               = machine_pools.key
        quantity           = machine_pools.value.quantity
        control_plane_role = machine_pools.value.server
        etcd_role          = machine_pools.value.server
        worker_role        = !machine_pools.value.server
        machine_config {
          kind = rancher2_machine_config_v2.pool[machine_pools.key].kind
          name = rancher2_machine_config_v2.pool[machine_pools.key].name
        }
      }
    }
  }
}

resource "rancher2_project" "shop" {
  cluster_id = rancher2_cluster_v2.shop.cluster_v1_id
  name       = "shop"
}

resource "rancher2_namespace" "shop" {
  project_id = rancher2_project.shop.id
  name       = "shop"
}
