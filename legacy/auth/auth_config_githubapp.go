package auth

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func gitHubApp() provider {
	return provider{
		suffix: "githubapp", title: "a GitHub App, on Rancher 2.13 or later", id: "githubapp",
		wireType: "githubAppConfig", behaviour: behaviour.AuthConfigGithubapp(),
		fields: gitHub().fields.With(fields.Object{
			"app_id": fields.String("Numeric id of the app.").Required().Check(check.Integer),
			"installation_id": fields.String("Numeric id of the one installation to use. " +
				"When omitted, all of the app's are used.").Check(check.Integer),
			"private_key": asPEM(secret("The app's RSA private key, as PEM.")).Check(check.RSAPrivateKey),
		}),
	}
}
