data "rancher2_user" "admin" {
  username = "admin"
}
