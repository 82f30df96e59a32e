import {
  to = rancher2_audit_policy.logins
  identity = {
    name = "logins"
  }
}
