package clusters

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func clusterDriver() resource.Definition {
	return resource.Definition{
		Name: "rancher2_cluster_driver",
		Description: "A driver with which Rancher has a cloud build clusters. " +
			"Destroying a built-in driver only takes it out of the state.",
		Timeouts:  lifecycle.Minutes(10),
		Behaviour: behaviour.ClusterDriver(),
		Fields: fields.WithMetadata(fields.Object{
			"name":   fields.String("Name of the driver.").Required(),
			"active": fields.Bool("Whether the driver is installed and can be used.").Required(),
			"builtin": fields.Bool("Whether the driver ships with Rancher.").Required().CreateOnly().
				Wire("builtIn"),
			"url": fields.String("Where Rancher downloads the driver's Linux binary.").Required().
				Check(check.DriverURL),
			"actual_url": fields.String("Where the installed binary came from. " +
				"Rancher sets it, so a value here has no effect.").KeepWhen(behaviour.Always),
			"checksum":          fields.String("Checksum of the download."),
			"ui_url":            fields.String("Script that draws the driver's form in Rancher's UI."),
			"whitelist_domains": fields.List("Domains that the driver's form may reach through Rancher's proxy."),
		}),
	}
}

func clusterDriverLookup() resource.Lookup {
	return resource.Lookup{
		Of:          clusterDriver(),
		Description: "Finds a cluster driver by name.",
		Required:    []string{"name"},
		Optional:    []string{"url"},
	}
}
