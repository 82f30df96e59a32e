package scenarios

func identity() []Scenario {
	return []Scenario{
		{Name: "bootstrap", NoCredential: true, Unsettled: map[string]string{"3-rotate-token": "token_update = true rotates on every apply"}},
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
