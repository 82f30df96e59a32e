package auth

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func oidc(suffix, title, id, wireType string, of lifecycle.Behaviour) provider {
	discovered := func(what string) fields.Field {
		return fields.String("URL of the " + what + ". When empty, Rancher asks the issuer for it.").Clearable()
	}
	return provider{
		suffix: suffix, title: title, id: id, wireType: wireType, behaviour: of,
		fields: fields.Object{
			"client_id": fields.String("Id of the client that is registered for Rancher.").Required().
				Sensitive(),
			"client_secret": secret("Secret of that client."),
			"issuer":        fields.String("URL of the issuer.").Required(),
			"rancher_url": fields.String("URL in Rancher to which people are sent back, which ends in " +
				"`/verify-auth`.").Required(),
			"auth_endpoint":     discovered("authorization endpoint"),
			"token_endpoint":    discovered("token endpoint"),
			"userinfo_endpoint": discovered("user info endpoint").Wire("userInfoEndpoint"),
			"jwks_url":          discovered("issuer's signing keys"),
			"scopes": fields.String("Scopes to ask for, separated by spaces, such as " +
				"`openid profile email`.").Clearable().Wire("scope"),
			"groups_field":         fields.String("Claim that lists a user's groups.").Clearable().Wire("groupsClaim"),
			"group_search_enabled": fields.Bool("Whether Rancher may search the provider for groups.").Default(false),
			"name_claim": fields.String("Claim that holds a user's display name, in place of `name`.").
				Since("2.13"),
			"email_claim": fields.String("Claim that holds a user's email address, in place of `email`.").
				Since("2.13"),
			"certificate": asStoredPEM(
				fields.String("PEM certificate that Rancher presents to the issuer, and trusts.")),
			"private_key": asStoredPEM(secret("PEM private key of `certificate`.")).Optional(),
			"acr_value": fields.String("Authentication context class that a login must have, such as one " +
				"for a second factor.").Clearable(),
			"pkce_method": fields.String("Method of PKCE, which is off while this is empty.").Clearable().
				OneOf("S256").Since("2.14"),
			"logout_all_enabled": fields.Bool("Whether logging out of Rancher can end the session at the issuer too.").
				Since("2.13"),
			"logout_all_forced": fields.Bool("Whether logging out of Rancher always ends the session at the " +
				"issuer too.").Since("2.13"),
			"end_session_endpoint": fields.String("HTTPS URL at which the issuer ends a session.").
				Check(check.HTTPSURL).
				Since("2.13"),
		},
	}
}
