resource "rancher2_catalog_v2" "podinfo" {
  cluster_id = "local"
  name       = "podinfo"
  url        = "https://stefanprodan.github.io/podinfo"
}

resource "rancher2_catalog_v2" "in_house" {
  cluster_id = "local"
  name       = "in-house"
  git_repo   = "https://git.example.com/platform/charts.git"
  git_branch = "main"
}
