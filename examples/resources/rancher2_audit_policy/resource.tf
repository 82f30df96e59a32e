resource "rancher2_audit_policy" "logins" {
  name  = "logins"
  level = 2

  filter {
    action      = "allow"
    request_uri = "^/v[13]-public/"
  }

  redaction {
    headers = ["X-Tenant-Key"]
    paths   = ["$..username"]
  }
}
