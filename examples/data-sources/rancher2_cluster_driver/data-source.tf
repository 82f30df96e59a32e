data "rancher2_cluster_driver" "oke" {
  name = "oraclecontainerengine"
}
