package auth

import (
	"math"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/shared/auth"
)

func oidcClient() resource.Definition {
	return resource.Definition{
		Name: "rancher2_oidc_client",
		Description: "An application that logs people in through Rancher's own OIDC provider. " +
			"It needs Rancher 2.15 or later, with the feature `oidc-provider` on.",
		Timeouts:  lifecycle.Minutes(10),
		Behaviour: behaviour.OIDCClient(),
		Fields: fields.WithMetadata(fields.Object{
			"redirect_uris": fields.List("URLs to which people may be sent back after logging in.").
				Required().Check(check.RedirectURI).Wire("redirectURIs"),
			"description": fields.String("What the application is."),
			"token_expiration_seconds": fields.Int("Lifetime of an access or id token, in seconds.").Clearable().
				ServerDefault(auth.DefaultOIDCTokenLifetime).OmitEmpty(),
			"refresh_token_expiration_seconds": fields.Int("Lifetime of a refresh token, in seconds.").Clearable().
				ServerDefault(auth.DefaultOIDCRefreshTokenLifetime).OmitEmpty(),
			"scopes": fields.List("Scopes that the application may ask for. " +
				"With none, those are `openid`, `profile` and `offline_access`.").Clearable(),
			"client_secret_generation": fields.Int("Raise this number to have Rancher replace "+
				"`client_secret`. The old one stops working at once.").Between(0, math.MaxInt32).Local(),
			"client_id": fields.String("Id that the application presents.").ReadOnly().
				Wire("status.clientID"),
			"client_secret": fields.String("Secret that the application presents. It is empty for " +
				"a user who may not read secrets in the cluster `local`.").ReadOnly().Sensitive().Local(),
		}),
	}
}
