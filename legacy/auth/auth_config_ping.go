package auth

import "terraform-provider-rancher2/internal/sdk/fields"

func ping() provider {
	return saml("ping", "Ping Identity", "pingConfig", fields.Object{"entity_id_field": entityID()})
}
