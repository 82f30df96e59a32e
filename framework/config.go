package framework

import (
	"context"
	"crypto/x509"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

// phase is the call that parses the configuration. Terraform also validates an empty block for a provider that is
// configured elsewhere. So a wrong environment variable, or a missing argument, is an error only when configuring.
type phase bool

const (
	validating  phase = false
	configuring phase = true
)

// setting is an argument's value, from the block or else from the environment.
type setting struct {
	name    string
	text    string
	env     string // the variable, when the value came from one
	inBlock bool
	unknown bool
}

// source names the setting in a message.
func (s setting) source() string {
	if s.env != "" {
		return "the environment variable " + s.env
	}
	return s.name
}

// configParser gathers every error, so that they are reported together.
type configParser struct {
	settings map[string]setting
	phase    phase
	diags    diag.Diagnostics
}

func parseConfig(
	ctx context.Context, block tfsdk.Config, getenv func(string) string, when phase,
) (shared.Config, diag.Diagnostics) {
	p := &configParser{settings: map[string]setting{}, phase: when}
	for _, argument := range catalog.Arguments() {
		var value attr.Value
		p.diags.Append(block.GetAttribute(ctx, path.Root(argument.Name), &value)...)
		if p.diags.HasError() {
			return shared.Config{}, p.diags
		}
		p.settings[argument.Name] = newSetting(argument, value, getenv)
	}
	if when == validating && !p.hasErrorInBlock() {
		return shared.Config{}, nil
	}
	return p.parse(), p.diags
}

// hasErrorInBlock reports whether the block is wrong whatever the environment holds. If it is, the errors in the
// environment are reported along with those in the block.
func (p *configParser) hasErrorInBlock() bool {
	alone := &configParser{settings: map[string]setting{}, phase: p.phase}
	for name, s := range p.settings {
		if s.env != "" {
			s = setting{name: name, unknown: true}
		}
		alone.settings[name] = s
	}
	alone.parse()
	return alone.diags.HasError()
}

func newSetting(argument catalog.Argument, value attr.Value, getenv func(string) string) setting {
	s := setting{name: argument.Name, inBlock: !value.IsNull(), unknown: value.IsUnknown()}
	text, isText := value.(types.String)
	switch {
	case s.unknown:
	case s.inBlock && isText:
		s.text = text.ValueString()
	case s.inBlock:
		s.text = value.String()
	case argument.Env != "" && getenv(argument.Env) != "":
		s.text, s.env = getenv(argument.Env), argument.Env
	}
	s.text = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(s.text), "\ufeff"))
	// Existing configurations write "nil" for "not set".
	if s.text == "nil" {
		return setting{name: argument.Name}
	}
	return s
}

func (p *configParser) fail(s setting, err error) {
	subject := s.name
	if s.env != "" {
		subject = fmt.Sprintf("The environment variable %s, which sets %s,", s.env, s.name)
	}
	p.diags.AddAttributeError(path.Root(s.name), "Invalid "+s.name, fmt.Sprintf("%s %v.", subject, err))
}

// parsed returns a setting's value, or the zero value when the setting is unset, unknown or invalid.
func parsed[T any](p *configParser, name string, parse func(string) (T, error)) T {
	var value T
	if s := p.settings[name]; s.text != "" {
		var err error
		value, err = parse(s.text)
		if err != nil {
			p.fail(s, err)
		}
	}
	return value
}

func (p *configParser) parse() shared.Config {
	config := shared.Config{
		URL:       parsed(p, "api_url", parseAPIURL),
		Roots:     parsed(p, "ca_certs", parseRoots),
		Insecure:  parsed(p, "insecure", parseBool),
		Bootstrap: parsed(p, "bootstrap", parseBool),
		Proxy:     parsed(p, "proxy_url", parseProxyURL),
		Timeout:   parsed(p, "timeout", check.ParseDuration),
	}
	config.Credential = p.credential(config.Bootstrap)
	for _, name := range []string{"api_url", "ca_certs", "insecure", "bootstrap", "proxy_url"} {
		if p.settings[name].unknown {
			config.UnknownServer = append(config.UnknownServer, name)
		}
	}
	return config
}

func parseBool(text string) (bool, error) {
	value, err := strconv.ParseBool(strings.ToLower(text))
	if err != nil {
		return false, fmt.Errorf("must be true or false, not %q", text)
	}
	return value, nil
}

func parseRoots(text string) (*x509.CertPool, error) {
	certificates, err := check.ParseCertificates(text)
	roots := x509.NewCertPool()
	for _, certificate := range certificates {
		roots.AddCert(certificate)
	}
	return roots, err
}
