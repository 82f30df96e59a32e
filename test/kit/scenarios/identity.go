package scenarios

func identity() []Scenario {
	return []Scenario{
		// The admin provider still needs its token while Terraform destroys the rest.
		{
			Name: "bootstrap", NoCredential: true, Leaves: []string{"token/"}, Unsettled: map[string]string{"3-rotate-token": "token_update = true rotates on every apply"},
			LeftOut: "it changes the admin's password; TestAccBootstrap does not",
		},
		{Name: "custom-user-token", Prefix: "cut"},
		{Name: "custom-user-token-rotate", Prefix: "cur"},
		{Name: "setting", Prefix: "set"},
		{Name: "token", Prefix: "tok"},
		{Name: "token-clamped", Prefix: "tkc"},
		{Name: "token-labels", Prefix: "tkl"},
		{Name: "user", Prefix: "usr"},
		{Name: "user-must-change-password", Prefix: "umc"},
	}
}
