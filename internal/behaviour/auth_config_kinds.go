package behaviour

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared/wire"
)

// AuthConfigActivedirectory returns the behaviour of rancher2_auth_config_activedirectory.
func AuthConfigActivedirectory() lifecycle.Behaviour {
	return authProvider{
		"activedirectory", "activeDirectoryConfig", map[string]check.Rule{"certificate": check.Certificates}, true,
	}.behaviour()
}

// AuthConfigFreeipa returns the behaviour of rancher2_auth_config_freeipa.
func AuthConfigFreeipa() lifecycle.Behaviour { return ldap("freeipa", "freeIpaConfig") }

// AuthConfigOpenldap returns the behaviour of rancher2_auth_config_openldap.
func AuthConfigOpenldap() lifecycle.Behaviour { return ldap("openldap", "openLdapConfig") }

// AuthConfigAdfs returns the behaviour of rancher2_auth_config_adfs.
func AuthConfigAdfs() lifecycle.Behaviour { return saml("adfs", "adfsConfig") }

// AuthConfigKeycloak returns the behaviour of rancher2_auth_config_keycloak.
func AuthConfigKeycloak() lifecycle.Behaviour { return saml("keycloak", "keyCloakConfig") }

// AuthConfigOkta returns the behaviour of rancher2_auth_config_okta.
func AuthConfigOkta() lifecycle.Behaviour { return saml("okta", "oktaConfig") }

// AuthConfigPing returns the behaviour of rancher2_auth_config_ping.
func AuthConfigPing() lifecycle.Behaviour { return saml("ping", "pingConfig") }

// AuthConfigGenericOIDC returns the behaviour of rancher2_auth_config_generic_oidc.
func AuthConfigGenericOIDC() lifecycle.Behaviour { return oidc("genericoidc", "genericOIDCConfig") }

// AuthConfigKeycloakOIDC returns the behaviour of rancher2_auth_config_keycloak_oidc.
func AuthConfigKeycloakOIDC() lifecycle.Behaviour { return oidc("keycloakoidc", "keyCloakOIDCConfig") }

// AuthConfigAzuread returns the behaviour of rancher2_auth_config_azuread.
func AuthConfigAzuread() lifecycle.Behaviour {
	return authProvider{
		id:       "azuread",
		wireType: "azureADConfig",
		forms:    urls("endpoint", "auth_endpoint", "token_endpoint", "graph_endpoint", "rancher_url"),
	}.behaviour()
}

// AuthConfigGithub returns the behaviour of rancher2_auth_config_github.
func AuthConfigGithub() lifecycle.Behaviour {
	return authProvider{id: "github", wireType: "githubConfig"}.behaviour()
}

// AuthConfigGithubapp returns the behaviour of rancher2_auth_config_githubapp.
func AuthConfigGithubapp() lifecycle.Behaviour {
	return authProvider{id: "githubapp", wireType: "githubAppConfig"}.behaviour()
}

// CognitoNameClaim is the claim in which Amazon Cognito gives a user's name.
const CognitoNameClaim = "cognito:username"

// AuthConfigCognito returns the behaviour of rancher2_auth_config_cognito.
func AuthConfigCognito() lifecycle.Behaviour {
	b := oidc("cognito", "cognitoConfig")
	// Rancher 2.12 drops name_claim, whose default must then not show as a change. A provider with no issuer has been
	// erased, and is read as it is.
	b.View = func(call *lifecycle.Call, config wire.Object) {
		if config["nameClaim"] == nil && config["issuer"] != nil &&
			call.Values.String("name_claim") == CognitoNameClaim {
			config["nameClaim"] = CognitoNameClaim
		}
	}
	return b
}

func ldap(id, wireType string) lifecycle.Behaviour {
	return authProvider{
		id:        id,
		wireType:  wireType,
		directory: true,
		forms: map[string]check.Rule{"certificate": func(value string) error {
			if pem, err := check.PEMFromBase64(value); err == nil {
				return check.Certificates(pem)
			}
			return nil
		}},
	}.behaviour()
}

func saml(id, wireType string) lifecycle.Behaviour {
	return authProvider{id: id, wireType: wireType, forms: map[string]check.Rule{
		"rancher_api_host": check.HTTPURL, "idp_metadata_content": check.XML, "sp_cert": check.Certificates,
		"sp_key": check.PrivateKey,
	}}.behaviour()
}

func oidc(id, wireType string) lifecycle.Behaviour {
	forms := urls("issuer", "rancher_url", "auth_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_url")
	forms["certificate"], forms["private_key"] = check.Certificates, check.PrivateKey
	return authProvider{id: id, wireType: wireType, forms: forms}.behaviour()
}

func urls(names ...string) map[string]check.Rule {
	forms := map[string]check.Rule{}
	for _, name := range names {
		forms[name] = check.HTTPURL
	}
	return forms
}
