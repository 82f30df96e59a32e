# <name>
terraform import rancher2_audit_policy.logins logins
