package auth

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func ping() provider {
	return saml("ping", "Ping Identity", "pingConfig", behaviour.AuthConfigPing(),
		fields.Object{"entity_id_field": entityID()})
}
