package identity

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// mintedTokens holds the ids of the tokens that this run has made.
type mintedTokens struct{ ids sync.Map }

// TokenStore holds the caller's own API tokens, in both of Rancher's token APIs: v3 and ext.cattle.io. A token's id
// says which API holds it. New tokens go to v3 while that API serves the caller, since it needs no role and older
// clients know it.
//
// The objects have v3's fields, with `ttl` in seconds. A new token also has `token`, and its two halves as `accessKey`
// and `secretKey`.
type TokenStore struct {
	shared.Collection
	// editor is the credential that may be able to edit a new token: see mintV3.
	editor *shared.Clients
}

// Tokens is the store of the caller's own API tokens.
func Tokens(c *shared.Clients) TokenStore {
	col := c.Management("tokens")
	col.ListedAs = shared.ManagementResource("tokens")
	col.ListedAs.OwnOnly = true
	return TokenStore{col, c}
}

// Create mints a token from `ttl`, `description` and `clusterId`, which are all that Rancher reads.
// `ownDescription` says that the provider wrote the description, and not the user, so a marker may stay in it.
func (s TokenStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	order := tokenOrder{
		description: body.String("description"), ownDescription: body.Bool("ownDescription"),
		cluster: body.String("clusterId"),
		ttl:     time.Duration(min(int64(body.Int("ttl")), LongestTTL)) * time.Second,
	}
	if err := s.checkScope(ctx, order.cluster); err != nil {
		return nil, err
	}
	token, err := s.mintV3(ctx, order)
	if errors.Is(err, errBornExpired) || s.v3Closed(ctx, err) {
		token, err = s.mintExt(ctx, order)
	}
	if err != nil {
		return nil, err
	}
	if granted := time.Duration(token.Int("ttl")) * time.Second; granted > 0 && granted < order.ttl {
		shared.Warn(ctx, "Rancher shortened the token's lifetime",
			"ttl asks for %d seconds, and the setting auth-token-max-ttl-minutes allows %d. Token %q expires at %s. "+
				"Lower ttl, or have an admin raise that setting.",
			body.Int("ttl"), token.Int("ttl"), token.String("id"), token.String("expiresAt"))
	}
	return token, nil
}

// checkScope refuses a cluster that does not exist, for which Rancher would mint a useless token.
func (s TokenStore) checkScope(ctx context.Context, cluster string) error {
	if cluster == "" || cluster == "local" {
		return nil
	}
	_, err := s.Clients.ClusterRecords().Read(ctx, cluster, rest.Rules{})
	switch {
	case rest.AsError(err).NotFound():
		return fmt.Errorf("cluster_id is %q, and no cluster has that id, so the token would work nowhere. "+
			`Give the cluster's id, such as "c-abcde", and not its name`, cluster)
	// A user may get the right to a cluster after the token.
	case err != nil && shared.MayBeClusterName(cluster):
		shared.Warn(ctx, "cluster_id may be a name, and must be an id",
			"This user can see no cluster with the id %q. Rancher accepts any cluster_id, but a token for a wrong "+
				`one works nowhere. If this is the cluster's name, give its id instead, such as "c-abcde". Cause: %v.`,
			cluster, err)
	}
	return nil
}

// v3Closed reports whether a failure means that /v3/tokens does not serve this caller. Either Rancher has dropped that
// API, or it is older than 2.15 and was given an ext token. One failure proves nothing, so the list must fail too.
func (s TokenStore) v3Closed(ctx context.Context, err error) bool {
	if !s.looksClosed(err) {
		return false
	}
	_, err = s.Clients.Fetch(ctx, rest.Request{Method: http.MethodGet, Path: s.Path, Expect: rest.IsCollection})
	return s.looksClosed(err)
}

func (s TokenStore) looksClosed(err error) bool {
	e := rest.AsError(err)
	return NoSuchEndpoint(err) ||
		IsExtToken(s.Clients.Credential().Token) && e.Structured &&
			strings.Contains(e.Message, "failed to retrieve auth token")
}

// NoSuchEndpoint reports whether a failure means that this Rancher lacks a token endpoint, and not only one token.
func NoSuchEndpoint(err error) bool {
	e := rest.AsError(err)
	// Rancher's 404 for one token names it, and says "not found".
	missingToken := e.NotFound() && strings.HasSuffix(e.Message, " not found")
	return !missingToken &&
		slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone}, e.Status)
}

// Get implements Store.
func (s TokenStore) Get(ctx context.Context, id string) (wire.Object, error) {
	if IsExtToken(id) {
		return NativeToken(ctx, s.Clients, http.MethodGet, id, nil)
	}
	token, err := s.Collection.Get(ctx, id)
	switch {
	case err == nil:
		return presentToken(token), nil
	case s.v3Closed(ctx, err):
		token, err = s.bypassV3(ctx, http.MethodGet, id)
	}
	if shared.PurposeOf(ctx) == shared.Importing &&
		(errors.Is(err, shared.ErrGone) || errors.Is(err, shared.ErrHidden)) {
		if _, extErr := s.Get(ctx, extPrefix+id); extErr == nil {
			return nil, fmt.Errorf("%q is an ext.cattle.io token, whose id is %q: import it with that id",
				id, extPrefix+id)
		}
	}
	return token, err
}

// bypassV3 sends a request about a v3 token through Kubernetes, for when the v3 API does not serve the caller.
func (s TokenStore) bypassV3(ctx context.Context, method, id string) (wire.Object, error) {
	token, err := NativeToken(ctx, s.Clients, method, id, nil)
	if errors.Is(err, shared.ErrHidden) {
		return nil, fmt.Errorf("/v3/tokens does not serve this credential (before Rancher 2.15 it takes no ext/ "+
			"token), and only an admin can reach token %q without that API. "+
			"Give the provider a token that does not start with ext/, or an admin's token: %w", id, err)
	}
	return token, err
}

// Update only reads: Rancher cannot change a token.
func (s TokenStore) Update(ctx context.Context, id string, _ func(wire.Object) error) (wire.Object, error) {
	return s.Get(ctx, id)
}

// Delete implements Store.
func (s TokenStore) Delete(ctx context.Context, id string) error {
	var err error
	if IsExtToken(id) {
		_, err = NativeToken(ctx, s.Clients, http.MethodDelete, id, nil)
	} else {
		err = s.deleteV3(ctx, id)
	}
	if errors.Is(err, shared.ErrGone) {
		return nil
	}
	return err
}

func (s TokenStore) deleteV3(ctx context.Context, id string) error {
	_, err := s.Call(ctx, rest.Request{Method: http.MethodDelete, Path: s.ObjectPath(id)}, rest.Rules{})
	switch {
	case s.v3Closed(ctx, err):
		_, err = s.bypassV3(ctx, http.MethodDelete, id)
	case rest.AsError(err).NotFound():
		return nil
	}
	return err
}

// List returns the caller's tokens whose fields have these values, from the API that new tokens go to.
func (s TokenStore) List(ctx context.Context, filter url.Values) ([]wire.Object, error) {
	tokens, err := s.Collection.List(ctx, nil)
	for _, token := range tokens {
		presentToken(token)
	}
	if s.v3Closed(ctx, err) {
		tokens, err = s.listOwnExt(ctx)
	}
	return slices.DeleteFunc(tokens, func(token wire.Object) bool { return !shared.MatchesFilter(token, filter) }), err
}

// DeleteAll deletes those of the tokens that choose picks.
func (s TokenStore) DeleteAll(ctx context.Context, tokens []wire.Object, choose func(wire.Object) bool) (err error) {
	for _, token := range tokens {
		if choose(token) {
			err = errors.Join(err, s.Delete(ctx, s.ID(token)))
		}
	}
	return err
}

// NativeToken sends a request about a token to Kubernetes' API. That is the only way to an ext token,
// and an admin's only way to another user's v3 token.
func NativeToken(ctx context.Context, c *shared.Clients, method, id string, body wire.Object) (wire.Object, error) {
	name, ext := strings.CutPrefix(id, extPrefix)
	tokens, present := V3Tokens(c), NativeTokenPresenter(c)
	if ext {
		tokens, present = ExtTokens(c), PresentExtToken
	}
	raw, err := tokens.Do(ctx, method, name, body)
	e := rest.AsError(err)
	switch {
	case err == nil:
		return present(raw), nil
	// The ext API is a server of its own, so a 404 counts only if it names the token.
	case e.NotFound() && (!ext || strings.Contains(e.Message, name)):
		return nil, fmt.Errorf("%w: %w", shared.ErrGone, err)
	case e.Status == http.StatusForbidden:
		return nil, fmt.Errorf("%w: %w", shared.ErrHidden, err)
	}
	return nil, err
}

// V3Tokens returns the v3 tokens in Kubernetes' API, under the path that a token scoped to the cluster "local" may use
// too. These objects include the tokens' secrets.
func V3Tokens(c *shared.Clients) shared.NativeCollection {
	tokens := c.Native("management.cattle.io", "v3", "tokens")
	tokens.Path = rest.Path("k8s", "clusters", "local") + tokens.Path
	return tokens
}

func presentNativeToken(c *shared.Clients, raw wire.Object) wire.Object {
	token := presentToken(wire.Object{
		"id": raw.Get("metadata.name"), "name": raw.Get("metadata.name"), "userId": raw["userId"],
		"username":    raw.Get("userPrincipal.loginName"),
		"description": raw["description"], "authProvider": raw["authProvider"], "clusterId": raw["clusterName"],
		"isDerived": raw["isDerived"],
		"ttl":       raw["ttl"], "created": raw.Get("metadata.creationTimestamp"), "expiresAt": raw["expiresAt"],
		"enabled": raw["enabled"] != false,
	})
	// Rancher never updates the stored `expired`.
	token["expired"] = isPast(c, token.String("expiresAt"))
	return token
}

func isPast(c *shared.Clients, timestamp string) bool {
	at, err := time.Parse(time.RFC3339, timestamp)
	return err == nil && !c.Now().Before(at)
}

func presentToken(token wire.Object) wire.Object {
	// In the ext API, a negative lifetime means that the token never expires.
	ttl := time.Duration(max(token.Int("ttl"), 0)) * time.Millisecond
	token["ttl"] = int(ttl / time.Second)
	token["description"] = descriptionMarker.ReplaceAllString(token.String("description"), "")
	// Rancher fills in the expiry a moment after it answers.
	created, err := time.Parse(time.RFC3339, token.String("created"))
	if err == nil && ttl > 0 && token.String("expiresAt") == "" {
		token["expiresAt"] = created.Add(ttl).UTC().Format(time.RFC3339)
	}
	if id, secret, whole := strings.Cut(token.String("token"), ":"); whole {
		token["accessKey"], token["secretKey"] = id, secret
	}
	return token
}

// SplitToken returns the halves of "<id>:<secret>".
func SplitToken(token string) (id, secret string) {
	id, secret, _ = strings.Cut(token, ":")
	return id, secret
}

// TokenID returns the public half of a token.
func TokenID(token string) string {
	id, _ := SplitToken(token)
	return id
}

// NativeTokenPresenter returns the function that gives a v3 token from Kubernetes' own API the shape that v3 shows.
func NativeTokenPresenter(c *shared.Clients) func(raw wire.Object) wire.Object {
	return func(raw wire.Object) wire.Object { return presentNativeToken(c, raw) }
}
