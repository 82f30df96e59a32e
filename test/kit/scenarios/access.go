package scenarios

func access() []Scenario {
	const severalProviders = "it overwrites login providers without a look at them; TestAccLoginProviders and TestAccDirectories look first"
	return []Scenario{
		{Name: "auth-config-directory", LeftOut: severalProviders},
		{Name: "auth-config-enabled", LeftOut: severalProviders},
		{Name: "auth-config-oauth", LeftOut: severalProviders},
		{Name: "auth-config-private-keys", LeftOut: severalProviders},
		{Name: "auth-config-saml", LeftOut: severalProviders},
		{Name: "feature", LeftOut: "it leaves a feature changed; TestAccFeature puts it back"},
		{Name: "global-role", Prefix: "glr"},
		{Name: "role-template", Prefix: "rtp"},
		{Name: "role-template-bindings", Prefix: "rtb"},
	}
}
