package shared

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// defaultMaxTTL is the server's cap on a token's lifetime unless an admin has changed it.
const defaultMaxTTL = 90 * 24 * time.Hour

// LongestTTL is the most seconds that a token's lifetime can be written as: about 290 years.
const LongestTTL = int64(math.MaxInt64 / time.Second)

// tokenLedger is what this process knows of tokens.
type tokenLedger struct {
	// listed holds the credentials whose tokens have been noted in known.
	listed, known sync.Map
	maxTTLOnce    sync.Once
	maxTTL        time.Duration
}

// TokenStore is the caller's own API tokens. Its objects have `ttl` in seconds,
// and a new one also has the halves of `token`, `accessKey` and `secretKey`.
type TokenStore struct{ Collection }

// Tokens is the store of the caller's own API tokens.
func (c *Clients) Tokens() TokenStore { return TokenStore{c.Management("tokens")} }

// Create mints a token from `ttl`, `description` and `clusterId`, which are all that Rancher reads.
func (s TokenStore) Create(ctx context.Context, body Object) (Object, error) {
	asked := time.Duration(min(int64(body.Int("ttl")), LongestTTL)) * time.Second
	wire := Object{"type": "token", "description": body.String("description"), "ttl": asked.Milliseconds()}
	if cluster := body.String("clusterId"); cluster != "" {
		wire["clusterId"] = cluster
		s.clients.Management("clusters").warnOfAName(ctx, "cluster_id", cluster, "local", "c-")
	}
	token, err := s.mint(ctx, wire)
	if err != nil {
		return nil, err
	}
	token = presentToken(token)
	if granted := time.Duration(token.Int("ttl")) * time.Second; granted > 0 && granted < asked {
		Warn(ctx, "Rancher shortened the token's lifetime",
			"ttl asks for %d seconds, and the setting auth-token-max-ttl-minutes allows %d. Token %q expires at %s.",
			body.Int("ttl"), token.Int("ttl"), token.String("id"), token.String("expiresAt"))
	}
	return token, nil
}

// Get implements Store.
func (s TokenStore) Get(ctx context.Context, id string) (Object, error) {
	token, err := s.Collection.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	return presentToken(token), nil
}

// Update only reads: Rancher cannot change a token.
func (s TokenStore) Update(ctx context.Context, id string, _ func(Object) error) (Object, error) {
	return s.Get(ctx, id)
}

func presentToken(token Object) Object {
	ttl := time.Duration(token.Int("ttl")) * time.Millisecond
	token["ttl"] = int(ttl / time.Second)
	// Rancher fills in the expiry a moment after it answers.
	if created, err := time.Parse(time.RFC3339, token.String("created")); err == nil && ttl > 0 && token.String("expiresAt") == "" {
		token["expiresAt"] = created.Add(ttl).UTC().Format(time.RFC3339)
	}
	if id, secret, whole := strings.Cut(token.String("token"), ":"); whole {
		token["accessKey"], token["secretKey"] = id, secret
	}
	return token
}

// mint makes a token exactly once. A token can carry no marker, so one whose
// answer was lost is known by elimination: it has the description that was
// sent, has never been used, and was not there before.
func (s TokenStore) mint(ctx context.Context, body Object) (Object, error) {
	c, description := s.clients, body.String("description")
	server, err := c.authorized()
	if err != nil {
		return nil, err
	}
	if err := s.noteExisting(ctx, &server.tokens); err != nil {
		return nil, err
	}
	unlock, err := c.lock(ctx, "mint "+TokenID(c.token().Token)+" "+description)
	if err != nil {
		return nil, err
	}
	defer unlock()

	revokeLost := func(ctx context.Context) (Object, error) {
		namesakes, err := s.List(ctx, url.Values{"description": {description}, "clusterId": {body.String("clusterId")}})
		var lost []string
		for _, token := range namesakes {
			if _, known := server.tokens.known.Load(s.ID(token)); !known && token.Bool("isDerived") && token.String("lastUsedAt") == "" {
				lost = append(lost, s.ID(token))
			}
		}
		switch {
		case err != nil || len(lost) == 0:
			return nil, err
		case len(lost) > 1 || description == "":
			return nil, fmt.Errorf("without a description of its own, the token cannot be told from another client's. "+
				"Nobody has its secret: delete %s if it is not somebody else's", strings.Join(lost, " or "))
		}
		return nil, s.Delete(ctx, lost[0])
	}
	token, err := c.callOnce(ctx, request{method: http.MethodPost, path: s.path, body: body, expect: hasToken}, retryRules{}, revokeLost)
	if err == nil {
		server.tokens.known.Store(s.ID(token), true)
	}
	return token, err
}

// noteExisting lists a credential's tokens before the first that it mints.
func (s TokenStore) noteExisting(ctx context.Context, ledger *tokenLedger) error {
	caller := TokenID(s.clients.token().Token)
	unlock, err := s.clients.lock(ctx, "list tokens "+caller)
	if err != nil {
		return err
	}
	defer unlock()
	if _, done := ledger.listed.Load(caller); done {
		return nil
	}
	existing, err := s.List(ctx, nil)
	if err != nil {
		return err
	}
	for _, token := range existing {
		ledger.known.Store(s.ID(token), true)
	}
	ledger.listed.Store(caller, true)
	return nil
}

// TTLWasCapped reports whether a token that lives for have seconds is what
// Rancher grants when asked for want, so that replacing it would gain nothing.
// A caller who may not read the setting is taken to be under the default cap.
func (c *Clients) TTLWasCapped(ctx context.Context, have, want int64) bool {
	s := c.server.Load()
	if s == nil || have == 0 || want != 0 && want <= have {
		return false
	}
	s.tokens.maxTTLOnce.Do(func() {
		s.tokens.maxTTL = defaultMaxTTL
		if setting, err := c.Settings().Get(ctx, "auth-token-max-ttl-minutes"); err == nil {
			s.tokens.maxTTL = time.Duration(setting.Int("value")) * time.Minute
		}
	})
	return s.tokens.maxTTL > 0 && time.Duration(have)*time.Second >= s.tokens.maxTTL
}

// SplitToken returns the halves of "<id>:<secret>".
func SplitToken(token string) (id, secret string) {
	id, secret, _ = strings.Cut(token, ":")
	return id, secret
}

// TokenID is the public half of a token.
func TokenID(token string) string {
	id, _ := SplitToken(token)
	return id
}

// ParseTokenImport reads "<id>", or the whole token, whose secret the state then keeps.
func ParseTokenImport(importID string) (id string, values Object, ok bool) {
	id, secret := SplitToken(importID)
	values = Object{"access_key": id}
	if secret != "" {
		values["token"], values["secret_key"] = importID, secret
	}
	return id, values, id != ""
}
