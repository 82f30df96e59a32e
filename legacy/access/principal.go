package access

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func principalLookup() resource.Lookup {
	return resource.Lookup{
		Of: resource.Definition{
			Name:      "rancher2_principal",
			Behaviour: behaviour.Principal(),
			Fields: fields.Object{
				"name": fields.String("Name or login to search for. " +
					"It reads back as the display name of what was found."),
				"type": fields.String("What to search for.").OneOf("user", "group").Default("user"),
				"exact_match": fields.Bool("Whether only a result with exactly that display name will do.").
					Default(false),
			},
		},
		Description: "Finds a user or a group in the authentication providers, and gives its principal as `id`. " +
			"A result with exactly that name or login is preferred to one that only resembles it. " +
			"Several results that fit equally well are an error.",
		Required: []string{"name"},
		Optional: []string{"type", "exact_match"},
	}
}
