resource "rancher2_pod_security_admission_configuration_template" "baseline" {
  name = "baseline"

  defaults {
    enforce = "baseline"
    warn    = "restricted"
  }

  exemptions {
    namespaces = ["kube-system", "cattle-system"]
  }
}
