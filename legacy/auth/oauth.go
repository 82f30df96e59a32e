package auth

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
)

func azureAD() provider {
	return provider{
		suffix: "azuread", title: "Microsoft Entra ID (Azure AD)", id: "azuread", wireType: "azureADConfig",
		forms: urls("endpoint", "auth_endpoint", "token_endpoint", "graph_endpoint", "rancher_url"),
		fields: fields.Object{
			"tenant_id":               fields.String("Id of the tenant.").Required(),
			"application_id":          fields.String("Id of the application that is registered for Rancher.").Required().Sensitive(),
			"application_secret":      secret("Client secret of that application."),
			"endpoint":                fields.String("Base URL of Microsoft's login service.").Default("https://login.microsoftonline.com/"),
			"auth_endpoint":           fields.String("URL of the tenant's OAuth 2.0 authorization endpoint.").Required(),
			"token_endpoint":          fields.String("URL of the tenant's OAuth 2.0 token endpoint.").Required(),
			"graph_endpoint":          fields.String("Base URL of Microsoft Graph.").Required(),
			"rancher_url":             fields.String("URL in Rancher to which people are sent back, which ends in `/verify-auth-azure`.").Required(),
			"group_membership_filter": fields.String("OData filter that limits which of a user's groups Rancher reads."),
		},
	}
}

func urls(names ...string) map[string]check.Rule {
	forms := map[string]check.Rule{}
	for _, name := range names {
		forms[name] = check.HTTPURL
	}
	return forms
}

func gitHub() provider {
	return provider{
		suffix: "github", title: "a GitHub OAuth app", id: "github", wireType: "githubConfig",
		fields: fields.Object{
			"client_id":     fields.String("Client id of the app.").Required().Sensitive(),
			"client_secret": secret("Client secret of the app."),
			"hostname":      fields.String("Host of GitHub, or of a GitHub Enterprise Server.").Default("github.com"),
			"tls":           fields.Bool("Whether to reach that host over HTTPS.").Default(true),
		},
	}
}

func gitHubApp() provider {
	return provider{
		suffix: "githubapp", title: "a GitHub App, on Rancher 2.13 or later", id: "githubapp", wireType: "githubAppConfig",
		fields: gitHub().fields.With(fields.Object{
			"app_id":          fields.String("Numeric id of the app.").Required().Check(check.Integer),
			"installation_id": fields.String("Numeric id of the one installation to use. When omitted, all of the app's are used.").Check(check.Integer),
			"private_key":     asPEM(secret("The app's RSA private key, as PEM.")).Check(check.RSAPrivateKey),
		}),
	}
}
