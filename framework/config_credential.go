package framework

import (
	"errors"
	"fmt"
	"strings"

	"terraform-provider-rancher2/shared"
)

// credential picks token_key, from the block or the environment, or else the key pair.
func (p *configParser) credential(bootstrap bool) shared.Credential {
	token, access, secret := p.settings["token_key"], p.settings["access_key"], p.settings["secret_key"]
	if bootstrap {
		// A token in the environment is no error: it is meant for the admin provider that is configured beside this
		// one.
		for _, s := range []setting{token, access, secret} {
			if s.inBlock && s.text != "" {
				p.fail(s, errors.New("cannot be set with `bootstrap = true`, which signs in with the admin's "+
					"password: remove one of the two"))
			}
		}
		return shared.Credential{}
	}
	// An unknown credential never falls back to another credential, which could be somebody else's.
	for _, s := range []setting{token, access, secret} {
		if s.unknown && (s.name == token.name || !token.inBlock || token.text == "") {
			return shared.Credential{Unknown: true, Source: s.name}
		}
	}
	switch {
	case token.text != "":
		return shared.Credential{Token: parsed(p, token.name, parseToken), Source: token.source()}
	case access.text != "" && secret.text != "" && token.inBlock && !access.inBlock && !secret.inBlock:
		// An empty token_key was given on purpose, and the environment does not replace it.
	case access.text != "" && secret.text != "":
		return shared.Credential{
			Token:  parsed(p, access.name, parseKey) + ":" + parsed(p, secret.name, parseKey),
			Source: access.source() + " and " + secret.source(),
		}
	case access.text != "":
		p.fail(secret, missingHalf(access, "RANCHER_SECRET_KEY"))
	case secret.text != "":
		p.fail(access, missingHalf(secret, "RANCHER_ACCESS_KEY"))
	}
	return shared.Credential{}
}

func missingHalf(given setting, variable string) error {
	return fmt.Errorf("is missing, and %s is only half of a key pair: set this argument (or %s) too, or use token_key",
		given.source(), variable)
}

func parseToken(text string) (string, error) {
	if strings.HasPrefix(strings.ToLower(text), "bearer ") {
		return "", errors.New(`starts with "Bearer": give only the token, "<id>:<secret>"`)
	}
	return parseKey(text)
}

// parseKey refuses what cannot be part of a token, nor of a header.
func parseKey(text string) (string, error) {
	if strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\'' }) {
		return "", errors.New("holds a space, a line break, a quote or a character outside ASCII, which no token " +
			"does: copy it again")
	}
	return text, nil
}
