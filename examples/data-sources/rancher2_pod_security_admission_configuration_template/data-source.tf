data "rancher2_pod_security_admission_configuration_template" "restricted" {
  name = "rancher-restricted"
}
