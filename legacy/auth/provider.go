package auth

import (
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

// provider is one kind of authentication provider. Its configuration always exists in Rancher, under a fixed id.
type provider struct {
	// suffix ends the resource's name, and title is what the manual calls the provider.
	suffix, title string
	id, wireType  string
	fields        fields.Object
	behaviour     lifecycle.Behaviour
}

func (p provider) definition() resource.Definition {
	all := fields.WithMetadata(p.fields.With(fields.Object{
		"enabled": fields.Bool("Whether people can log in through this provider. " +
			"Only one provider besides local can be on. While it is off its users cannot log in or use their tokens, " +
			"and turning it on again gives them their tokens and groups back. " +
			"For that, an admin must both turn it off and turn it on.").Default(true),
		"delete_users_on_disable": fields.Bool("Have Rancher delete the provider's users, tokens and role bindings " +
			"when it is turned off, destroyed or replaced. A destroy goes by the value that was last applied.").Local(),
		"access_mode": fields.String("Who may log in: anybody (`unrestricted`), only "+
			"`allowed_principal_ids` (`required`), or those and the members of any cluster or project (`restricted`).").
			OneOf("required", "restricted", "unrestricted").Default("unrestricted"),
		"allowed_principal_ids": fields.List("Users and groups that may log in, such as `" + p.id +
			"_user://<id>`. Needed unless `access_mode` is `unrestricted`."),
		"name": fields.String("Rancher's name for the provider, `" + p.id + "`.").ReadOnly(),
		"type": fields.String("Rancher's type for the provider, `" + p.wireType + "`.").ReadOnly(),
	}))
	return resource.Definition{
		Name: "rancher2_auth_config_" + p.suffix,
		Description: "Lets people log in to Rancher through " + p.title +
			". Destroying the resource turns the provider off and erases its settings, its SCIM tokens and its " +
			"users' OAuth tokens. The users, their API tokens and their role bindings stay, unless " +
			"`delete_users_on_disable` is true.",
		Behaviour: p.behaviour,
		Fields:    all,
	}
}

// secret declares a required secret that Rancher never returns.
func secret(description string) fields.Field {
	return fields.String(description + " Rancher never returns it, so a change made elsewhere goes unnoticed.").
		Required().Sensitive().Hidden()
}

// asPEM sends a field without the indentation of a heredoc, which Rancher could not parse.
func asPEM(f fields.Field) fields.Field { return f.Sensitive().As(mapping.Unindented()) }

// asStoredPEM is asPEM for an argument that the incumbent stores without the space around it.
func asStoredPEM(f fields.Field) fields.Field { return f.Sensitive().As(mapping.StoredUnindented()) }
