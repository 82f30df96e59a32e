data "rancher2_setting" "version" {
  name = "server-version"
}
