# An existing cluster. It stays pending until the command is run against it.
resource "rancher2_cluster" "imported" {
  name                 = "warehouse"
  generate_kube_config = false
}

output "import_command" {
  value     = rancher2_cluster.imported.cluster_registration_token[0].command
  sensitive = true
}

data "rancher2_cloud_credential" "aws" {
  name = "aws"
}

# A new EKS cluster.
resource "rancher2_cluster" "eks" {
  name                 = "shop"
  generate_kube_config = false

  eks_config_v2 {
    cloud_credential_id = data.rancher2_cloud_credential.aws.id
    region              = "eu-west-1"
    kubernetes_version  = "1.34"
    public_access       = true
    private_access      = true
    node_groups {
      name          = "workers"
      instance_type = "m6i.large"
      desired_size  = 3
      min_size      = 2
      max_size      = 5
    }
  }
}
