resource "rancher2_setting" "password_length" {
  name  = "password-min-length"
  value = "16"
}
