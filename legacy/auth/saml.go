package auth

import (
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func saml(id, title, wireType string, of lifecycle.Behaviour, more fields.Object) provider {
	return provider{
		suffix: id, title: title + ", over SAML", id: id, wireType: wireType, behaviour: of,
		fields: fields.Object{
			"display_name_field": fields.String("SAML attribute that holds a user's display name.").Required(),
			"user_name_field":    fields.String("SAML attribute that holds a user's login name.").Required(),
			"uid_field":          fields.String("SAML attribute that holds a user's unique id.").Required(),
			"groups_field":       fields.String("SAML attribute that lists a user's groups.").Required(),
			"rancher_api_host": fields.String("URL of Rancher, to which the identity provider sends people back.").
				Required(),
			"idp_metadata_content": fields.String("The identity provider's metadata, as XML.").Required().Sensitive().
				As(mapping.StoredTrimmed()),
			"logout_all_enabled": fields.Bool("Whether logging out of Rancher can end the session at the identity " +
				"provider too.").Clearable(),
			"logout_all_forced": fields.Bool("Whether logging out of Rancher always ends the session at the " +
				"identity provider too.").Clearable(),
			"sp_cert": asStoredPEM(
				fields.String("PEM certificate by which the identity provider knows Rancher.")).Required(),
			"sp_key": asStoredPEM(secret("PEM private key of `sp_cert`.")),
		}.With(more),
	}
}

func entityID() fields.Field {
	return fields.String("Entity id by which the identity provider knows Rancher. " +
		"When empty, it is the URL of Rancher's SAML metadata.").Wire("entityID")
}
