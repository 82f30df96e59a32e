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

// tokenOrder describes the token to create.
type tokenOrder struct {
	description, cluster string
	ownDescription       bool
	ttl                  time.Duration
}

// descriptionMarker matches the random value that ends a v3 token's description. That API keeps no label or annotation.
var descriptionMarker = regexp.MustCompile(` ?\[terraform [a-z2-7]{26}\]$`)

// errBornExpired marks a v3 token with a negative lifetime. Where no setting limits lifetimes, Rancher's development
// branch grants that for a token that should never expire, and only the ext API reads it that way.
var errBornExpired = errors.New("the token has a negative lifetime")

// mintV3 creates a token exactly once. If the reply is lost, a marker in the description identifies the token.
// The marker must not stay in a description that the user wrote, and only an admin can edit a token.
// So for anybody else such a token has no marker.
func (s TokenStore) mintV3(ctx context.Context, order tokenOrder) (wire.Object, error) {
	if err := s.Clients.RequireCredential(); err != nil {
		return nil, err
	}

	body := wire.Object{"type": "token", "description": order.description, "ttl": order.ttl.Milliseconds()}
	if order.cluster != "" {
		body["clusterId"] = order.cluster
	}
	removesMarker := !order.ownDescription && s.editor.KnownToMay(ctx, "patch", "management.cattle.io", "tokens")
	afterLoss := s.warnOfLookalikes(order)
	if order.ownDescription || removesMarker {
		marker := "[terraform " + shared.RandomMarker() + "]"
		body["description"] = marker
		if order.description != "" {
			body["description"] = order.description + " " + marker
		}
		afterLoss = func(ctx context.Context, kept string) error {
			tokens, err := s.searchV3(ctx)
			return errors.Join(err, s.DeleteAll(ctx, tokens, func(token wire.Object) bool {
				return strings.HasSuffix(token.String("description"), marker) && s.ID(token) != kept
			}))
		}
	}
	token, err := mint(ctx, s.Clients, rest.Request{Method: http.MethodPost, Path: s.Path, Body: body}, rest.Rules{},
		afterLoss)
	if err != nil {
		return nil, err
	}
	shared.RunState[mintedTokens](s.Clients).ids.Store(s.ID(token), true)
	if token.Int("ttl") < 0 {
		return nil, errors.Join(errBornExpired, s.discard(ctx, token))
	}
	if removesMarker {
		// The provider's reads strip the marker, so a marker that stays does no harm.
		patch := wire.Object{"description": order.description}
		if _, err := NativeToken(ctx, s.editor, http.MethodPatch, s.ID(token), patch); err != nil {
			tflog.Info(ctx, "A token's description keeps its marker", map[string]any{
				"token": s.ID(token), "error": err.Error(),
			})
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

// searchV3 lists the caller's v3 tokens as they are stored. If that API does not serve the caller, there are none.
func (s TokenStore) searchV3(ctx context.Context) ([]wire.Object, error) {
	tokens, err := s.Collection.List(ctx, nil)
	if s.v3Closed(ctx, err) {
		return nil, nil
	}
	return tokens, err
}

// mint sends a request for a token. Whenever a reply may have been lost, afterLoss deals with the tokens whose secret
// nobody has. It is given the id of the token to keep, if there is one.
func mint(
	ctx context.Context, c *shared.Clients, r rest.Request, rules rest.Rules,
	afterLoss func(ctx context.Context, kept string) error,
) (wire.Object, error) {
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
			shared.Warn(ctx, "A token may be left over", "The reply to a request for a token was lost. "+
				"Look for an unused token under Account & API Keys. Cause: %v.", err)
		}
	}
	return token, err
}

// warnOfLookalikes returns the afterLoss for a token with no marker. A token that looks like the lost one may belong to
// another client, so it is named in a warning and not revoked.
func (s TokenStore) warnOfLookalikes(order tokenOrder) func(context.Context, string) error {
	began := time.Now()
	var named []string
	rounds := 0
	return func(ctx context.Context, kept string) error {
		tokens, err := s.searchV3(ctx)
		var suspects []string
		for _, token := range tokens {
			_, ours := shared.RunState[mintedTokens](s.Clients).ids.Load(s.ID(token))
			alike := token.String("description") == order.description && token.String("clusterId") == order.cluster
			accountedFor := ours || s.ID(token) == kept || slices.Contains(named, s.ID(token))
			if alike && !accountedFor && token.Bool("isDerived") && UnusedSince(s.Clients, token, began) {
				suspects = append(suspects, s.ID(token))
			}
		}
		if len(suspects) == 0 {
			return err
		}
		named = append(named, suspects...)
		shared.Warn(ctx, "A token may be left over",
			"The reply to a request for a token was lost. Unless %s belongs to another client, nobody has its "+
				"secret: delete it under Account & API Keys.",
			strings.Join(suspects, " or "))
		rounds++
		if rounds >= rest.ServerErrorTries-1 {
			return fmt.Errorf("the replies keep getting lost, and each try makes one more token, so no more "+
				"tries are made. Before you apply again, delete these tokens under Account & API Keys: %s",
				strings.Join(named, ", "))
		}
		return nil
	}
}

// ClockSlack allows for timestamps in whole seconds, and for the skew that Clients.Now does not correct.
const ClockSlack = 4 * time.Second

// UnusedSince reports whether a token was made after a moment on our clock, and has never been used.
func UnusedSince(c *shared.Clients, token wire.Object, moment time.Time) bool {
	created, err := time.Parse(time.RFC3339, token.String("created"))
	return err == nil && c.Now().Sub(created) <= time.Since(moment)+ClockSlack && token.String("lastUsedAt") == ""
}
