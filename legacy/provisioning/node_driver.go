package provisioning

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func nodeDriver() resource.Definition {
	return resource.Definition{
		Name: "rancher2_node_driver",
		Description: "A driver with which Rancher makes machines in a cloud. " +
			"Destroying a built-in driver only takes it out of the state.",
		Timeouts:  lifecycle.Minutes(10),
		Behaviour: behaviour.NodeDriver(),
		Fields: fields.WithMetadata(fields.Object{
			"name": fields.String("Name of the driver. Rancher renames an installed driver after its " +
				"binary, which is no change.").Required().KeepWhen(behaviour.NamedAfterBinary),
			"active":  fields.Bool("Whether the driver is installed and can be used.").Required(),
			"builtin": fields.Bool("Whether the driver ships with Rancher.").Required(),
			"url": fields.String("Where Rancher downloads the driver's Linux binary, or `local://` for " +
				"a built-in one.").Required().Check(check.DriverURL),
			"checksum":          fields.String("Checksum of the download."),
			"description":       fields.String("What the driver is for."),
			"external_id":       fields.String("Id of the driver in another system."),
			"ui_url":            fields.String("Script that draws the driver's form in Rancher's UI."),
			"whitelist_domains": fields.List("Domains that the driver's form may reach through Rancher's proxy."),
		}),
	}
}

func nodeDriverLookup() resource.Lookup {
	return resource.Lookup{
		Of:          nodeDriver(),
		Description: "Finds a node driver by name.",
		Required:    []string{"name"},
		Optional:    []string{"url"},
	}
}
