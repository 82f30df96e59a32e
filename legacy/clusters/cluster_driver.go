package clusters

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/shared"
)

func clusterDriver() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_cluster_driver",
		Description: "A driver with which Rancher has a cloud build clusters. Destroying a built-in one only takes it out of the state.",
		Timeouts:    resource.Minutes(10),
		Store:       func(clients *shared.Clients, _ fields.Values) shared.Store { return clients.ClusterDrivers() },
		Import:      &resource.Import{Form: "the driver's id, such as oraclecontainerengine or kd-abcde"},
		Fields: fields.WithMetadata(fields.Object{
			"name":              fields.String("Name of the driver.").Required(),
			"active":            fields.Bool("Whether the driver is installed and can be used.").Required(),
			"builtin":           fields.Bool("Whether the driver ships with Rancher.").Required().CreateOnly().Wire("builtIn"),
			"url":               fields.String("Where Rancher downloads the driver's Linux binary.").Required().Check(clusterparts.DriverURL),
			"actual_url":        fields.String("Where the installed binary came from. Rancher sets it, so a value here has no effect.").KeepWhen(clusterparts.Always),
			"checksum":          fields.String("Checksum of the download."),
			"ui_url":            fields.String("Script that draws the driver's form in Rancher's UI."),
			"whitelist_domains": fields.List("Domains that the driver's form may reach through Rancher's proxy."),
		}),
		Validate: func(config fields.Values) diag.Diagnostics {
			if config.String("actual_url") == "" {
				return nil
			}
			return diag.Diagnostics{{Severity: diag.Warning, Summary: "actual_url has no effect", Detail: "Rancher sets actual_url itself. Remove it, and give the download as url."}}
		},
	}
}

func clusterDriverLookup() resource.Lookup {
	return resource.Lookup{Of: clusterDriver(), Description: "Finds a cluster driver by name.", Required: []string{"name"}, Optional: []string{"url"}}
}
