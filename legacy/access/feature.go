package access

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func feature() resource.Definition {
	return resource.Definition{
		Name: "rancher2_feature",
		Description: "Turns one of Rancher's feature flags on or off. Changing some flags restarts Rancher, and the " +
			"apply waits until it is back. Destroying the resource leaves the flag as it is.",
		Behaviour: behaviour.Feature(),
		Fields: fields.WithMetadata(fields.Object{
			"name": fields.String("Name of the flag, such as `continuous-delivery`.").Required().ForceNew().
				Check(check.ID),
			"value": fields.Bool("Whether the feature is on.").Default(false),
		}),
	}
}
