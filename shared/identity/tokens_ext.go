package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// extPrefix starts the credential, and so the id, of a token of the ext.cattle.io API.
const extPrefix = "ext/"

// IsExtToken reports whether a token, or its id, belongs to the ext.cattle.io API.
func IsExtToken(tokenOrID string) bool { return strings.HasPrefix(tokenOrID, extPrefix) }

// ExtTokens returns the tokens of the ext.cattle.io API.
func ExtTokens(c *shared.Clients) shared.NativeCollection {
	return c.Native("ext.cattle.io", "v1", "tokens")
}

// credentialIn returns the whole token in the answer to a login or a mint, in either API's shape.
func credentialIn(answer wire.Object) string {
	whole := cmp.Or(answer.String("token"), answer.String("status.bearerToken"))
	if secret := answer.String("status.value"); whole == "" && secret != "" {
		// Rancher 2.12 gives only the parts.
		return extPrefix + answer.String("metadata.name") + ":" + secret
	}
	return whole
}

func hasToken(answer wire.Object) bool { return strings.Contains(credentialIn(answer), ":") }

// PresentExtToken gives an ext token the fields of a v3 one.
func PresentExtToken(raw wire.Object) wire.Object {
	id := extPrefix + raw.String("metadata.name")
	labels := raw.Object("metadata.labels").Clone()
	delete(labels, shared.CreateMarker)
	token := wire.Object{
		"id": id, "name": id, "created": raw.Get("metadata.creationTimestamp"), "labels": labels,
		"userId": raw.Get("spec.userID"), "username": raw.Get("spec.userPrincipal.loginName"),
		"authProvider": raw.Get("spec.userPrincipal.provider"),
		"description":  raw.Get("spec.description"), "clusterId": raw.Get("spec.clusterName"),
		"ttl":       raw.Get("spec.ttl"),
		"isDerived": raw.String("spec.kind") != "session", "enabled": raw.Get("spec.enabled") != false,
		"expired": raw.Bool("status.expired"), "expiresAt": raw.String("status.expiresAt"),
		"lastUsedAt": raw.Get("status.lastUsedAt"),
	}
	if hasToken(raw) {
		token["token"] = credentialIn(raw)
	}
	return presentToken(token)
}

// listExt returns the ext tokens with a label. An admin gets everyone's.
func (s TokenStore) listExt(ctx context.Context, label, value string) (tokens []wire.Object, err error) {
	all, err := ExtTokens(s.Clients).List(ctx, url.Values{"labelSelector": {label + "=" + value}})
	for _, raw := range all {
		if raw.StringMap("metadata.labels")[label] == value {
			tokens = append(tokens, PresentExtToken(raw))
		}
	}
	return tokens, err
}

func (s TokenStore) listOwnExt(ctx context.Context) ([]wire.Object, error) {
	me, err := CurrentUser(ctx, s.Clients)
	if err != nil {
		return nil, err
	}
	return s.listExt(ctx, "cattle.io/user-id", me.String("id"))
}

// mintExt creates a token exactly once. This API keeps labels, so a token whose reply was lost is found by a label.
func (s TokenStore) mintExt(ctx context.Context, order tokenOrder) (wire.Object, error) {
	marker := shared.RandomMarker()
	spec := wire.Object{"description": order.description, "ttl": order.ttl.Milliseconds()}
	if order.cluster != "" {
		spec["clusterName"] = order.cluster
	}
	body := wire.Object{
		"apiVersion": "ext.cattle.io/v1",
		"kind":       "Token",
		"metadata":   wire.Object{"labels": wire.Object{shared.CreateMarker: marker}},
		"spec":       spec,
	}
	// The right to mint comes with a global role, which the same apply may only just have given.
	rules := rest.Rules{Lagging: (*rest.Error).LateRights}
	request := rest.Request{Method: http.MethodPost, Path: ExtTokens(s.Clients).Path, Body: body}
	raw, err := mint(ctx, s.Clients, request, rules, func(ctx context.Context, kept string) error {
		tokens, err := s.listExt(ctx, shared.CreateMarker, marker)
		lost := func(token wire.Object) bool { return s.ID(token) != kept }
		return errors.Join(err, s.DeleteAll(ctx, tokens, lost))
	})
	switch {
	case rest.AsError(err).Refused(http.StatusForbidden):
		return nil, fmt.Errorf("an ext.cattle.io token needs a user with a global role, such as user-base, and "+
			"access to its cluster if it has one: %w", err)
	case NoSuchEndpoint(err):
		return nil, fmt.Errorf("neither /v3/tokens nor the ext.cattle.io API mints a token for this credential. "+
			"Check that api_url is Rancher's own address, and give the provider another API token: %w",
			err)
	case err != nil:
		return nil, err
	}
	token := PresentExtToken(raw)
	if token.String("clusterId") != order.cluster {
		return nil, errors.Join(
			errors.New("this Rancher cannot limit an ext.cattle.io token to a cluster: "+
				"give the provider a token that does not start with ext/"),
			s.discard(ctx, token))
	}
	if order.cluster == "" {
		return token, nil
	}
	// Rancher 2.15 records the cluster and enforces nothing: see ObjClusterName in pkg/apis/ext.cattle.io/v1/types.go.
	_, err = CurrentUser(ctx, s.Clients.As(token.String("token"), "the new token"))
	switch {
	case rest.AsError(err).Refused(http.StatusUnauthorized):
		return token, nil
	case err != nil:
		err = fmt.Errorf("checking whether the new token is limited to the cluster %q: %w", order.cluster, err)
	default:
		err = fmt.Errorf("this Rancher does not enforce the cluster scope of an ext.cattle.io token, so a token for "+
			"cluster %q would work wherever its user has rights. Give the provider a token that does not start with "+
			"ext/, if this Rancher still issues those. Otherwise ask for a token with no cluster scope, for a user "+
			"who has roles only in that cluster", order.cluster)
	}
	return nil, errors.Join(err, s.discard(ctx, token))
}
