package identity

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// tokenOrder is what a new token should be.
type tokenOrder struct {
	description, cluster string
	ownDescription       bool
	ttl                  time.Duration
}

// descriptionMarker ends a v3 token's description with a random value, since that API keeps no label or annotation.
var descriptionMarker = regexp.MustCompile(` ?\[terraform [a-z2-7]{26}\]$`)

// errBornExpired marks a v3 token with a negative lifetime. Where no setting limits tokens, Rancher's
// development branch grants that for "for ever", which only the ext API takes it to mean.
var errBornExpired = errors.New("the token has a negative lifetime")

// mintV3 makes a token exactly once. A marker proves a token whose answer was lost to be ours. In a user's
// description it must not stay, so it is used there only by those who can take it out again, which are admins.
func (s TokenStore) mintV3(ctx context.Context, order tokenOrder) (wire.Object, error) {
	if err := s.Clients.RequireCredential(); err != nil {
		return nil, err
	}

	body := wire.Object{"type": "token", "description": order.description, "ttl": order.ttl.Milliseconds()}
	if order.cluster != "" {
		body["clusterId"] = order.cluster
	}
	tidied := !order.ownDescription && s.editor.KnownToMay(ctx, "patch", "management.cattle.io", "tokens")
	afterLoss := s.nameSuspects(order)
	if order.ownDescription || tidied {
		marker := "[terraform " + shared.RandomMarker() + "]"
		if body["description"] = marker; order.description != "" {
			body["description"] = order.description + " " + marker
		}
		afterLoss = func(ctx context.Context, kept string) error {
			tokens, err := s.searchV3(ctx)
			return errors.Join(err, s.DeleteAll(ctx, tokens, func(token wire.Object) bool {
				return strings.HasSuffix(token.String("description"), marker) && s.ID(token) != kept
			}))
		}
	}
	token, err := mint(ctx, s.Clients, rest.Request{Method: http.MethodPost, Path: s.Path, Body: body}, rest.Rules{}, afterLoss)
	if err != nil {
		return nil, err
	}
	shared.RunState[mintedTokens](s.Clients).ids.Store(s.ID(token), true)
	if token.Int("ttl") < 0 {
		return nil, errors.Join(errBornExpired, s.discard(ctx, token))
	}
	if tidied {
		// No read shows the marker, so one that stays does no harm.
		if _, err := NativeToken(ctx, s.editor, http.MethodPatch, s.ID(token), wire.Object{"description": order.description}); err != nil {
			tflog.Info(ctx, "A token's description keeps its marker", map[string]any{"token": s.ID(token), "error": err.Error()})
		}
	}
	return presentToken(token), nil
}

// discard deletes a new token that no state will hold, so it goes on after Ctrl-C.
func (s TokenStore) discard(ctx context.Context, token wire.Object) error {
	ctx, cancel := rest.Outliving(ctx, shared.CleanUpGrace)
	defer cancel()
	return StillLive(s.ID(token), s.Delete(ctx, s.ID(token)))
}

// searchV3 lists the caller's v3 tokens as they are stored. An API that is closed has minted none.
func (s TokenStore) searchV3(ctx context.Context) ([]wire.Object, error) {
	tokens, err := s.Collection.List(ctx, nil)
	if s.v3Closed(ctx, err) {
		return nil, nil
	}
	return tokens, err
}

// mint sends a request for a token. Whenever an answer may have been lost, afterLoss deals
// with the tokens whose secret nobody has. It is told the id of the one that is kept, if any.
func mint(ctx context.Context, c *shared.Clients, r rest.Request, rules rest.Rules, afterLoss func(ctx context.Context, kept string) error) (wire.Object, error) {
	lost := false
	r.Expect = hasToken
	token, err := c.CallOnce(ctx, r, rules, func(ctx context.Context) (wire.Object, error) {
		lost = true
		return nil, afterLoss(ctx, "")
	})
	if err == nil && lost {
		// A request that timed out may land after the search for it.
		ctx, cancel := rest.Outliving(ctx, rest.InterruptGrace/3)
		defer cancel()
		if err := afterLoss(ctx, TokenID(credentialIn(token))); err != nil {
			shared.Warn(ctx, "A token may be left over", "The answer to a request for a token was lost: %v.", err)
		}
	}
	return token, err
}

// nameSuspects is for a token with no marker. One that looks like it may be another client's, so none is revoked.
func (s TokenStore) nameSuspects(order tokenOrder) func(context.Context, string) error {
	began := time.Now()
	var named []string
	rounds := 0
	return func(ctx context.Context, kept string) error {
		tokens, err := s.searchV3(ctx)
		var suspects []string
		for _, token := range tokens {
			_, ours := shared.RunState[mintedTokens](s.Clients).ids.Load(s.ID(token))
			alike := token.String("description") == order.description && token.String("clusterId") == order.cluster
			if alike && !ours && s.ID(token) != kept && !slices.Contains(named, s.ID(token)) && token.Bool("isDerived") && UnusedSince(s.Clients, token, began) {
				suspects = append(suspects, s.ID(token))
			}
		}
		if len(suspects) == 0 {
			return err
		}
		named = append(named, suspects...)
		shared.Warn(ctx, "A token may be left over",
			"The answer to a request for a token was lost. If %s is not another client's, nobody has its secret: delete it under Account & API Keys.",
			strings.Join(suspects, " or "))
		if rounds++; rounds >= rest.ServerErrorTries-1 {
			return fmt.Errorf("each try makes one more token: %s", strings.Join(named, ", "))
		}
		return nil
	}
}

// ClockSlack covers timestamps in whole seconds, and what Clients.Now leaves of a skew.
const ClockSlack = 4 * time.Second

// UnusedSince reports whether a token was made after a moment on our clock, and has never been used.
func UnusedSince(c *shared.Clients, token wire.Object, moment time.Time) bool {
	created, err := time.Parse(time.RFC3339, token.String("created"))
	return err == nil && c.Now().Sub(created) <= time.Since(moment)+ClockSlack && token.String("lastUsedAt") == ""
}
