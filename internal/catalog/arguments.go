package catalog

// Argument is one optional argument of the provider block.
type Argument struct {
	Name        string
	Type        Type
	Env         string
	Description string
	Sensitive   bool
	Deprecated  string
}

// Type is the type of an argument.
type Type int

// The types of argument.
const (
	String Type = iota
	Bool
	Int
)

// Arguments returns the provider's arguments. The mux needs both halves to declare the same schema, so both build it
// from here.
func Arguments() []Argument {
	arguments := []Argument{
		{
			Name: "api_url",
			Env:  "RANCHER_URL",
			Description: "Address of Rancher, such as `https://rancher.example.com`. " +
				"A path is ignored, so a URL copied from the dashboard works.",
		},
		{
			Name:      "token_key",
			Env:       "RANCHER_TOKEN_KEY",
			Sensitive: true,
			Description: "API token, `<id>:<secret>`. It takes precedence over `access_key` and `secret_key`, " +
				"wherever each is set.",
		},
		{
			Name:        "access_key",
			Env:         "RANCHER_ACCESS_KEY",
			Sensitive:   true,
			Description: "First half of an API token, used with `secret_key`.",
		},
		{
			Name:        "secret_key",
			Env:         "RANCHER_SECRET_KEY",
			Sensitive:   true,
			Description: "Second half of an API token, used with `access_key`.",
		},
		{
			Name:        "ca_certs",
			Env:         "RANCHER_CA_CERTS",
			Description: "PEM text of the authorities to trust, in place of the system's.",
		},
		{
			Name: "insecure",
			Type: Bool,
			Env:  "RANCHER_INSECURE",
			Description: "Accept any certificate from Rancher. It takes precedence over `ca_certs`, and is `false` " +
				"when unset.",
		},
		{
			Name:        "bootstrap",
			Type:        Bool,
			Env:         "RANCHER_BOOTSTRAP",
			Description: "Use this provider for `rancher2_bootstrap`, with no credential. It is `false` when unset.",
		},
		{
			Name: "proxy_url",
			Env:  "RANCHER_PROXY_URL",
			Description: "HTTP, HTTPS or SOCKS5 proxy for every request. " +
				"When unset, `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` apply.",
		},
		{
			Name: "timeout",
			Description: "How long one request may take, and how long a call is retried while Rancher is " +
				"unavailable, such as `5m`. Defaults to `120s`.",
		},
		{
			Name:        "retries",
			Type:        Int,
			Description: "Has no effect. Unset by default.",
			Deprecated:  "retries has no effect: use timeout.",
		},
	}
	for i, argument := range arguments {
		if argument.Env != "" {
			arguments[i].Description += " Defaults to the environment variable `" + argument.Env + "`."
		}
	}
	return arguments
}
