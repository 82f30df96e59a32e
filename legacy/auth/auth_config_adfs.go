package auth

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func adfs() provider {
	return saml("adfs", "Active Directory Federation Services", "adfsConfig", behaviour.AuthConfigAdfs(), fields.Object{
		"entity_id": entityID().Clearable(),
	})
}
