package provisioning

import (
	"path"
	"strings"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/shared"
)

func nodeDriver() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_node_driver",
		Description: "A driver with which Rancher makes machines in a cloud. Destroying a built-in one only takes it out of the state.",
		Timeouts:    resource.Minutes(10),
		Store:       func(clients *shared.Clients, _ fields.Values) shared.Store { return clients.NodeDrivers() },
		Import:      &resource.Import{Form: "the driver's id, such as amazonec2 or nd-abcde"},
		Fields: fields.WithMetadata(fields.Object{
			"name":              fields.String("Name of the driver. Rancher renames an installed driver after its binary, which is no change.").Required().KeepWhen(namedAfterBinary),
			"active":            fields.Bool("Whether the driver is installed and can be used.").Required(),
			"builtin":           fields.Bool("Whether the driver ships with Rancher.").Required(),
			"url":               fields.String("Where Rancher downloads the driver's Linux binary, or `local://` for a built-in one.").Required().Check(clusterparts.DriverURL),
			"checksum":          fields.String("Checksum of the download."),
			"description":       fields.String("What the driver is for."),
			"external_id":       fields.String("Id of the driver in another system."),
			"ui_url":            fields.String("Script that draws the driver's form in Rancher's UI."),
			"whitelist_domains": fields.List("Domains that the driver's form may reach through Rancher's proxy."),
		}),
	}
}

func namedAfterBinary(prior, planned fields.Values) bool {
	return planned.Bool("active") && prior.String("name") != "" &&
		strings.HasPrefix(path.Base(planned.String("url")), "docker-machine-driver-"+prior.String("name"))
}

func nodeDriverLookup() resource.Lookup {
	return resource.Lookup{Of: nodeDriver(), Description: "Finds a node driver by name.", Required: []string{"name"}, Optional: []string{"url"}}
}
