package access

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// GlobalRoleBindingStore is the grants of global roles.
type GlobalRoleBindingStore struct{ shared.Collection }

// GlobalRoleBindings is the store of global role bindings.
func GlobalRoleBindings(c *shared.Clients) GlobalRoleBindingStore {
	col := c.Management("globalRoleBindings")
	col.ListedAs = shared.ManagementResource("globalrolebindings")
	col.Patchable = true
	return GlobalRoleBindingStore{col}
}

// Create finds the user behind a `userPrincipalId`, which v3 does not take alone.
func (s GlobalRoleBindingStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	if principal := body.String("userPrincipalId"); principal != "" && body.String("userId") == "" {
		users, err := identity.Users(s.Clients).List(ctx, url.Values{})
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(users, func(user wire.Object) bool {
			return slices.Contains(user.Strings("principalIds"), principal)
		})
		switch {
		case i >= 0:
			body["userId"] = users[i]["id"]
		case strings.HasPrefix(principal, localPrincipal):
			return nil, fmt.Errorf("no user has the principal %q. Check user_principal_id: "+
				"a local user's principal is %q followed by the user's id",
				principal, localPrincipal)
		default:
			body["userId"], err = s.makeUser(ctx, body)
			if err != nil {
				return nil, err
			}
		}
	} else if _, err := checkUser(ctx, s.Clients, body.String("userId"), principal); err != nil {
		return nil, err
	}
	if body.String("userId") == "" && body.String("groupPrincipalId") == "" {
		return nil, errors.New("nobody gets the role: set user_id, user_principal_id or group_principal_id")
	}
	if body.String("name") == "" {
		s.UniqueFields = []string{"globalRoleId", "userId", "groupPrincipalId"}
	}
	binding, err := s.Collection.Create(ctx, body)
	if rest.AsError(err).Refused(http.StatusNotFound) {
		return nil, fmt.Errorf("%w: %w", noSuchGlobalRole(body), err)
	}
	return binding, err
}

func noSuchGlobalRole(binding wire.Object) error {
	return fmt.Errorf("there is no global role %q (give its id, not its display name)", binding.String("globalRoleId"))
}

// makeUser has Rancher create the user for somebody of an external provider who has never logged in, and returns the
// user's id. Rancher does that when it sees a Kubernetes binding that has only a principal. Its webhook then refuses
// to write the user into that binding, and Rancher retries for ever. So that binding is only a temporary one.
func (s GlobalRoleBindingStore) makeUser(ctx context.Context, binding wire.Object) (id string, err error) {
	if _, err := GlobalRoles(s.Clients).Get(ctx, binding.String("globalRoleId")); errors.Is(err, shared.ErrGone) {
		return "", noSuchGlobalRole(binding)
	}
	principal, name := binding.String("userPrincipalId"), "grb-temporary-"+shared.RandomMarker()[:10]
	inV1, _ := s.InV1()
	_, err = inV1.Post(ctx, wire.Object{
		"apiVersion": "management.cattle.io/v3", "kind": "GlobalRoleBinding", "metadata": wire.Object{"name": name},
		"globalRoleName": binding["globalRoleId"], "userPrincipalName": principal,
	})
	if err != nil {
		return "", err
	}
	defer func() {
		cleanUp, cancel := rest.Outliving(ctx, shared.CleanUpGrace)
		defer cancel()
		if failure := s.Delete(cleanUp, name); failure != nil {
			err = errors.Join(err, fmt.Errorf("the temporary global role binding %q may be left over, and should be "+
				"deleted: %w", name, failure))
		}
	}()
	id = "u-" + shortHash(principal)
	return id, s.Clients.Wait(ctx, fmt.Sprintf("Rancher to make the user of %q", principal),
		func(ctx context.Context) (bool, string, error) {
			switch _, err := identity.Users(s.Clients).Get(ctx, id); {
			case errors.Is(err, shared.ErrGone):
				return false, "there is no user " + id, nil
			case err != nil:
				return false, "", fmt.Errorf("finding the user of %q, which needs the right to read users: %w",
					principal, err)
			}
			return true, "", nil
		})
}
