list "rancher2_audit_policy" "all" {
  provider = rancher2
}
