resource "rancher2_machine_config_v2" "workers" {
  generate_name = "workers"
  amazonec2_config {
    ami            = "ami-0123456789abcdef0"
    instance_type  = "m6i.large"
    region         = "eu-west-1"
    zone           = "a"
    vpc_id         = "vpc-0123456789abcdef0"
    subnet_id      = "subnet-0123456789abcdef0"
    security_group = ["rancher-nodes"]
  }
}

# Any other active node driver.
resource "rancher2_machine_config_v2" "hetzner" {
  generate_name = "hetzner"
  custom_config {
    driver = "hetzner"
    fields = {
      serverType        = "cx32"
      serverLocation    = "fsn1"
      usePrivateNetwork = true
      networks          = jsonencode(["nodes"])
    }
  }
}
