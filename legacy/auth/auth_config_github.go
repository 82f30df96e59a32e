package auth

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func gitHub() provider {
	return provider{
		suffix: "github", title: "a GitHub OAuth app", id: "github", wireType: "githubConfig",
		behaviour: behaviour.AuthConfigGithub(),
		fields: fields.Object{
			"client_id":     fields.String("Client id of the app.").Required().Sensitive(),
			"client_secret": secret("Client secret of the app."),
			"hostname":      fields.String("Host of GitHub, or of a GitHub Enterprise Server.").Default("github.com"),
			"tls":           fields.Bool("Whether to reach that host over HTTPS.").Default(true),
		},
	}
}
