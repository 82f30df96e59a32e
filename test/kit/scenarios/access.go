package scenarios

// The scenarios of features and authentication providers change all of a Rancher, so `make testacc` leaves them out.
func access() []Scenario {
	return []Scenario{
		{Name: "global-role", Prefix: "glr"},
		{Name: "role-template", Prefix: "rtp"},
		{Name: "role-template-bindings", Prefix: "rtb"},
	}
}
