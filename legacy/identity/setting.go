package identity

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func setting() resource.Definition {
	return resource.Definition{
		Name: "rancher2_setting",
		Description: "A setting of the server. One that exists is adopted. " +
			"Destroying a built-in one puts back its default, not its earlier value.",
		Behaviour: behaviour.Setting(),
		Fields: fields.WithMetadata(fields.Object{
			"name": fields.String("Name of the setting, such as `server-url`.").Required().ForceNew().Check(check.ID),
			"value": fields.String("Value in force. An empty one stands for the setting's default.").Required().
				KeepWhen(behaviour.DefaultIsInForce),
			"source": fields.String("Where the value comes from: `default`, `db` or `env`.").ReadOnly().Volatile(),
		}),
	}
}

func settingLookup() resource.Lookup {
	return resource.Lookup{
		Of:          setting(),
		Description: "Reads a setting of the server.",
		Required:    []string{"name"},
		Omit:        []string{"labels", "annotations", "source"},
	}
}
