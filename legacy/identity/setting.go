package identity

import (
	"context"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func setting() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_setting",
		Description: "A setting of the server. One that exists is adopted. Destroying a built-in one puts back its default, not its earlier value.",
		Store:       func(c *shared.Clients, _ fields.Values) shared.Store { return c.Settings() },
		Import:      &resource.Import{Form: "<name>"},
		Fields: fields.WithMetadata(fields.Object{
			"name":   fields.String("Name of the setting, such as `server-url`.").Required().ForceNew().Check(check.ID),
			"value":  fields.String("Value in force. An empty one stands for the setting's default.").Required().KeepWhen(shared.DefaultIsInForce),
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
		Find: func(ctx context.Context, call *resource.Call) (shared.Object, error) {
			return call.Store().Get(ctx, call.Values.String("name"))
		},
	}
}
