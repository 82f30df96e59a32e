package auth

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func azureAD() provider {
	return provider{
		suffix: "azuread", title: "Microsoft Entra ID (Azure AD)", id: "azuread", wireType: "azureADConfig",
		behaviour: behaviour.AuthConfigAzuread(),
		fields: fields.Object{
			"tenant_id": fields.String("Id of the tenant.").Required(),
			"application_id": fields.String("Id of the application that is registered for Rancher.").Required().
				Sensitive(),
			"application_secret": secret("Client secret of that application."),
			"endpoint": fields.String("Base URL of Microsoft's login service.").
				Default("https://login.microsoftonline.com/"),
			"auth_endpoint": fields.String("URL of the tenant's OAuth 2.0 authorization endpoint.").
				Required(),
			"token_endpoint": fields.String("URL of the tenant's OAuth 2.0 token endpoint.").Required(),
			"graph_endpoint": fields.String("Base URL of Microsoft Graph.").Required(),
			"rancher_url": fields.String("URL in Rancher to which people are sent back, which ends in " +
				"`/verify-auth-azure`.").Required(),
			"group_membership_filter": fields.String(
				"OData filter that limits which of a user's groups Rancher reads."),
		},
	}
}
