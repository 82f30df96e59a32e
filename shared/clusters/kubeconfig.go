package clusters

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// unattendedTTL is the longest default lifetime of a token that no state holds, and that nothing may revoke.
const unattendedTTL = 72 * time.Hour

// ShortenedMark is in the description of a token whose life was cut to unattendedTTL.
const ShortenedMark = " (temporary)"

// Kubeconfig is a kubeconfig, and what its current context connects with.
type Kubeconfig struct {
	File, Host, Token string
	// CACertificate is PEM, and empty when Rancher's certificate is from a public authority.
	CACertificate string
}

// KubeconfigTerms describe the token of a new kubeconfig. That token is always scoped to the kubeconfig's cluster.
type KubeconfigTerms struct {
	// TTL is in seconds. Without it, Rancher's setting kubeconfig-default-token-ttl-minutes holds.
	TTL int
	// Unattended cuts that setting to 72 hours.
	Unattended bool
	// Succeeds is the dead kubeconfig that a refresh replaces: see kubeconfig_successors.go.
	Succeeds string
}

// NewKubeconfig mints a kubeconfig with a token. The caller must hand that token to RevokeKubeconfigToken,
// even if an error comes with it.
func (s ClusterStore) NewKubeconfig(ctx context.Context, id string, terms KubeconfigTerms) (Kubeconfig, error) {
	file, err := s.MintKubeconfig(ctx, id, terms)
	if rest.AsError(err).NotFound() {
		return Kubeconfig{}, fmt.Errorf("there is no cluster %q (give its id, not its name): %w", id, err)
	} else if err != nil {
		return Kubeconfig{}, err
	}
	parsed := ParseKubeconfig(file)
	cluster := parsed.entry("cluster", parsed.entry("context", parsed.String("current-context")).String("cluster"))
	config := Kubeconfig{File: file, Host: cluster.String("server"), Token: parsed.Token()}
	if config.Token == "" {
		return Kubeconfig{}, errors.New("the kubeconfig that Rancher sent has no token, which happens when the " +
			"setting kubeconfig-generate-token is false: turn that setting on, or use an ephemeral " +
			"rancher2_service_account_token")
	}
	authority, err := base64.StdEncoding.DecodeString(cluster.String("certificate-authority-data"))
	if err != nil {
		return config, fmt.Errorf("the certificate authority in the kubeconfig that Rancher sent is not "+
			"valid base64: %w", err)
	}
	config.CACertificate = string(authority)
	return config, nil
}

// MintKubeconfig returns Rancher's kubeconfig for the provider's user. Rancher's action takes neither a scope nor a
// lifetime, so its token is exchanged for one that meets the terms.
func (s ClusterStore) MintKubeconfig(ctx context.Context, id string, terms KubeconfigTerms) (string, error) {
	file, err := s.generateKubeconfig(ctx, id)
	parsed := ParseKubeconfig(file)
	generated := parsed.Token()
	switch {
	case err != nil:
		return "", err
	case generated == "" && parsed.signsIn():
		return file, nil
	case generated == "":
		return "", errors.New("the reply from Rancher was not a valid kubeconfig. Rancher may still have created " +
			"a token for it: look under Account & API Keys in Rancher's UI, and delete that token")
	}
	minter := s.Clients
	token, err := mintKubeconfigToken(ctx, minter, id, generated, terms)
	if unauthorized(err) {
		// The provider's own token is scoped to the cluster, and may mint none. The generated token may.
		minter = s.Clients.As(generated, "the kubeconfig")
		token, err = mintKubeconfigToken(ctx, minter, id, generated, terms)
		if unauthorized(err) {
			// With the authorized endpoint on, the generated token is scoped too, so it is kept.
			return file, nil
		}
	}
	cleanup, cancel := rest.Outliving(ctx, rest.InterruptGrace/3)
	defer cancel()
	generatedID := identity.TokenID(generated)
	leftover := identity.StillLive(generatedID, identity.Tokens(minter).Delete(cleanup, generatedID))
	if leftover != nil {
		shared.Warn(ctx, "A kubeconfig token is left over",
			"A temporary token could not be deleted. Nobody has its secret, but %v.", leftover)
	}
	if err != nil {
		return "", fmt.Errorf("creating a token that is scoped to cluster %q: %w", id, err)
	}
	s.noteSuccessor(ctx, token)
	return strings.ReplaceAll(file, generated, token.String("token")), nil
}

func unauthorized(err error) bool { return rest.AsError(err).Refused(http.StatusUnauthorized) }

func mintKubeconfigToken(
	ctx context.Context, minter *shared.Clients, id, generated string, terms KubeconfigTerms,
) (wire.Object, error) {
	ttl, description := terms.TTL, "Kubeconfig token from Terraform"
	if ttl == 0 {
		// Not every user may read the setting, but the generated token's lifetime shows its value.
		model, err := identity.Tokens(minter).Get(ctx, identity.TokenID(generated))
		if err != nil {
			return nil, err
		}
		ttl = model.Int("ttl")
		if most := int(unattendedTTL / time.Second); terms.Unattended && (ttl <= 0 || ttl > most) {
			ttl, description = most, description+ShortenedMark
		}
	}
	description += successorMark(ParseKubeconfig(terms.Succeeds).Token())
	return identity.Tokens(minter).
		Create(ctx, wire.Object{"clusterId": id, "ttl": ttl, "description": description, "ownDescription": true})
}

// generateKubeconfig runs Rancher's action. The token is valid for all of Rancher, unless the authorized endpoint is
// on. It looks like any other kubeconfig's token, so one whose reply was lost cannot be revoked. For that reason the
// attempts are few, except while Rancher itself is down.
func (s ClusterStore) generateKubeconfig(ctx context.Context, id string) (string, error) {
	r := s.ActionRequest(id, "generateKubeconfig", nil)
	r.Expect = func(answer wire.Object) bool { return answer.String("config") != "" }
	tries := 0
	rules := rest.Rules{Lagging: (*rest.Error).LateRights, Review: func(_ context.Context, err error) error {
		e := rest.AsError(err)
		if rest.NotSent(err) ||
			!e.Stamped && (e.Status == http.StatusBadGateway || e.Status == http.StatusServiceUnavailable) {
			return err
		}
		tries++
		if tries >= rest.ServerErrorTries {
			return rest.Final{Err: err}
		}
		return err
	}}
	answer, err := s.Clients.CallOnce(ctx, r, rules, func(context.Context) (wire.Object, error) {
		shared.Warn(ctx, "A kubeconfig token may be left over",
			"The reply to a request for a kubeconfig of cluster %q was lost, and its token cannot be told from "+
				"others. Nobody has its secret. It lasts until it expires, unless you delete it under Account "+
				"& API Keys.", id)
		return nil, nil
	})
	return answer.String("config"), err
}

// KubeconfigFile is a parsed kubeconfig from Rancher, which has one user.
type KubeconfigFile struct{ wire.Object }

// ParseKubeconfig returns an empty KubeconfigFile for text that is not YAML.
func ParseKubeconfig(file string) KubeconfigFile {
	var parsed wire.Object
	// The library's error could quote the token.
	if yaml.Unmarshal([]byte(file), &parsed) != nil {
		return KubeconfigFile{}
	}
	return KubeconfigFile{parsed}
}

func (k KubeconfigFile) entry(kind, name string) wire.Object {
	for _, entry := range k.Objects(kind + "s") {
		if entry.String("name") == name {
			return entry.Object(kind)
		}
	}
	return nil
}

// Token returns the user's token, or "".
func (k KubeconfigFile) Token() string { return k.String("users.0.user.token") }

// signsIn reports whether the user runs a login command in place of a token, as with kubeconfig-generate-token off.
func (k KubeconfigFile) signsIn() bool { return k.Get("users.0.user.exec") != nil }

// ClusterID returns the id of the cluster that the kubeconfig reaches through Rancher, or "".
func (k KubeconfigFile) ClusterID() string {
	for _, entry := range k.Objects("clusters") {
		if _, id, found := strings.Cut(entry.String("cluster.server"), "/k8s/clusters/"); found {
			return id
		}
	}
	return ""
}

// awaitsEndpoint reports whether a kubeconfig would still lack the cluster's authorized endpoint.
func awaitsEndpoint(cluster wire.Object) bool {
	return cluster.Bool("localClusterAuthEndpoint.enabled") && !cluster.Holds("Connected")
}

// GivesKubeconfig reports whether a kubeconfig that is minted now is of use.
func (ClusterStore) GivesKubeconfig(cluster wire.Object) bool {
	return cluster.State() != "removing" && !awaitsEndpoint(cluster)
}

// KubeconfigWorks reports whether a kubeconfig is for this cluster, and Rancher does not refuse its token.
// It sends nothing to the cluster itself, since an unreachable cluster must not block a plan.
func (s ClusterStore) KubeconfigWorks(ctx context.Context, id, file string) bool {
	parsed := ParseKubeconfig(file)
	if parsed.ClusterID() != id {
		return false
	}
	if parsed.Token() == "" {
		return parsed.signsIn()
	}
	e := s.tryToken(ctx, id, parsed.Token())
	if e.Refused(http.StatusForbidden) && rest.Sleep(ctx, shared.RecheckPause) == nil {
		e = s.tryToken(ctx, id, parsed.Token())
	}
	return !e.Refused(http.StatusUnauthorized) && !e.Refused(http.StatusForbidden)
}

// tryToken uses a token to read its cluster. Unlike a read of the token, that works for another user's token and for
// a token that is scoped to the cluster.
func (s ClusterStore) tryToken(ctx context.Context, id, token string) *rest.Error {
	_, err := s.Clients.As(token, "kube_config").Send(ctx, rest.Request{Method: http.MethodGet, Path: s.ObjectPath(id)})
	return rest.AsError(err)
}
