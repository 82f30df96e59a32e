package auth

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Rancher keeps more credentials for a provider than its settings name. Its own clean-up deletes them together
// with the users, so a destroy that keeps the users has to delete them itself.

func (s ConfigStore) secretsIn(namespace string) shared.NativeCollection {
	return shared.NativeCollection{Clients: s.Clients, Path: rest.Path("api", "v1", "namespaces", namespace, "secrets")}
}

// deleteIssuedSecrets deletes the users' OAuth tokens, the SCIM tokens, and Rancher's own access token for Azure AD.
func (s ConfigStore) deleteIssuedSecrets(ctx context.Context) error {
	err := s.deleteOAuthTokens(ctx)
	if err == nil {
		err = s.deleteSCIMTokens(ctx)
	}
	if err == nil && s.id == "azuread" {
		err = deleteSecret(ctx, s.secretsIn("cattle-global-data"), "azuread-access-token")
	}
	switch {
	case rest.AsError(err).Refused(http.StatusForbidden):
		shared.Warn(ctx, "The authentication provider's OAuth and SCIM tokens stay in Rancher",
			"This user may not delete secrets in the cluster \"local\". "+
				"Have an admin remove the key %[1]q from the secrets <user id>-secret in cattle-system, and delete "+
				"the secrets with the label %[2]s=%[1]s in cattle-global-data.", s.id, providerLabel)
	case err != nil:
		return fmt.Errorf("the authentication provider is now disabled, but its OAuth and SCIM tokens are not all "+
			"deleted. Destroy again to finish. Cause: %w", err)
	}
	return nil
}

// deleteOAuthTokens takes the provider's key out of each secret "<user id>-secret". Other providers may have keys there
// too.
func (s ConfigStore) deleteOAuthTokens(ctx context.Context) error {
	secrets := s.secretsIn("cattle-system")
	all, err := secrets.List(ctx, url.Values{"fieldSelector": {"type=Opaque"}})
	if err != nil {
		return err
	}
	var isUser map[string]bool
	for _, secret := range all {
		name, data := secret.String("metadata.name"), secret.Object("data")
		owner, named := strings.CutSuffix(name, "-secret")
		if !named || data[s.id] == nil {
			continue
		}
		if isUser == nil {
			isUser, err = s.userIDs(ctx)
			if err != nil {
				return err
			}
		}
		switch {
		case !isUser[owner]:
		case len(data) == 1:
			err = deleteSecret(ctx, secrets, name)
		default:
			_, err = secrets.Do(ctx, http.MethodPatch, name, wire.Object{"data": wire.Object{s.id: nil}})
		}
		if err != nil && !rest.AsError(err).NotFound() {
			return err
		}
	}
	return nil
}

func (s ConfigStore) userIDs(ctx context.Context) (map[string]bool, error) {
	users, err := identity.Users(s.Clients).List(ctx, url.Values{})
	ids := map[string]bool{}
	for _, user := range users {
		ids[user.String("id")] = true
	}
	return ids, err
}

const providerLabel = "authn.management.cattle.io/provider"

func (s ConfigStore) deleteSCIMTokens(ctx context.Context) error {
	secrets := s.secretsIn("cattle-global-data")
	all, err := secrets.List(ctx, url.Values{"labelSelector": {providerLabel + "=" + s.id}})
	if err != nil {
		return err
	}
	for _, secret := range all {
		if secret.StringMap("metadata.labels")["cattle.io/kind"] != "scim-auth-token" {
			continue
		}
		if err := deleteSecret(ctx, secrets, secret.String("metadata.name")); err != nil {
			return err
		}
	}
	return nil
}

func deleteSecret(ctx context.Context, secrets shared.NativeCollection, name string) error {
	if _, err := secrets.Do(ctx, http.MethodDelete, name, nil); !rest.AsError(err).NotFound() {
		return err
	}
	return nil
}
