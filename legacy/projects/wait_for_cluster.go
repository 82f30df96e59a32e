package projects

import "terraform-provider-rancher2/legacy/internal/fields"

func waitForCluster(what string) fields.Field {
	return fields.Bool("Whether to wait, for up to the create timeout, until the cluster is active before " +
		"creating the " + what + ".").Default(false).Local()
}
