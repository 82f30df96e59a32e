data "rancher2_users" "all" {}

output "disabled_users" {
  value = [for user in data.rancher2_users.all.users : user.username if !user.enabled]
}
