data "rancher2_current_user" "me" {}

output "acting_as" {
  value = data.rancher2_current_user.me.username
}
