package behaviour

import (
	"path"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/provisioning"
)

// ClusterDriver returns the behaviour of rancher2_cluster_driver.
func ClusterDriver() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store:  func(call *lifecycle.Call) shared.Store { return provisioning.ClusterDrivers(call.Clients) },
		Import: &lifecycle.Import{Form: "the driver's id, such as oraclecontainerengine or kd-abcde"},
		Validate: func(config mapping.Values) mapping.Problems {
			if config.String("actual_url") == "" {
				return nil
			}
			return mapping.Problems{
				{
					Warning: true,
					Summary: "actual_url has no effect",
					Detail:  "Rancher sets actual_url itself. Remove it, and give the download as url.",
				},
			}
		},
	}
}

// NodeDriver returns the behaviour of rancher2_node_driver.
func NodeDriver() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store:  func(call *lifecycle.Call) shared.Store { return provisioning.NodeDrivers(call.Clients) },
		Import: &lifecycle.Import{Form: "the driver's id, such as amazonec2 or nd-abcde"},
	}
}

// NamedAfterBinary reports whether a node driver has the name that Rancher gives one that it has installed.
func NamedAfterBinary(prior, planned mapping.Values) bool {
	return planned.Bool("active") && prior.String("name") != "" &&
		strings.HasPrefix(path.Base(planned.String("url")), "docker-machine-driver-"+prior.String("name"))
}
