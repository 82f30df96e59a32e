package access

import (
	"cmp"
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

const localPrincipal = "local://"

// wrongSubjectError says that a binding's user is known not to exist, or not to match its principal.
type wrongSubjectError struct{ error }

func wrongSubject(format string, args ...any) error {
	return wrongSubjectError{fmt.Errorf(format, args...)}
}

// checkUser refuses a binding's user id and principal if they name nobody, or two different people, since Rancher
// stores both unchecked. Either may be empty. It returns false if the caller's rights do not suffice to tell.
func checkUser(ctx context.Context, c *shared.Clients, userID, principal string) (sure bool, err error) {
	disagree := wrongSubject("user_id %q and user_principal_id %q are not the same person: "+
		"set one of them, and Rancher fills in the other", userID, principal)
	argument, given := "user_id", userID
	if owner, local := strings.CutPrefix(principal, localPrincipal); local {
		if userID != "" && userID != owner {
			return true, disagree
		}
		if userID == "" {
			argument, given = "user_principal_id", principal
		}
		userID, principal = owner, ""
	}
	if userID == "" || identity.Users(c).Known(userID, principal) {
		return true, nil
	}
	user, err := identity.Users(c).Get(ctx, userID)
	switch {
	case err == nil && principal != "" && !slices.Contains(user.Strings("principalIds"), principal):
		return true, disagree
	case err == nil:
		identity.Users(c).Remember(user)
		return true, nil
	case !errors.Is(err, shared.ErrGone) && !errors.Is(err, shared.ErrHidden):
		return false, err
	}
	// A standard user may read principals and no users, and nobody may read a system account's user.
	exists, missing := lookUpLocalPrincipal(ctx, c, userID)
	if exists {
		return principal == "", nil
	}
	advice := adviseOnUser(ctx, c, userID)
	if missing || errors.Is(err, shared.ErrGone) || advice != "" {
		return true, wrongSubject("%s is %q, and no user has that id, so the binding would give nobody the role. %s",
			argument, given,
			cmp.Or(advice,
				`Give an id such as "u-abcde", and not a name or an e-mail address: `+
					`the data sources rancher2_user and rancher2_principal find one`))
	}
	shared.Warn(ctx, argument+" could not be checked",
		"This user may not look %q up, and Rancher accepts any text, even if it names nobody. "+
			"Make sure that the value is a user's id, such as \"u-abcde\", and not a name. Cause: %v.", given, err)
	return false, nil
}

// lookUpLocalPrincipal reports whether a local user exists or is missing. Both are false if Rancher will not say.
// It never tells a user of an external provider that a local user is missing.
func lookUpLocalPrincipal(ctx context.Context, c *shared.Clients, userID string) (exists, missing bool) {
	r := rest.Request{
		Method:    http.MethodGet,
		Path:      rest.Path("v3", "principals", localPrincipal+userID),
		Principal: true,
		Expect:    shared.HasAnyID,
		Within:    shared.AdviceTimeout,
	}
	_, err := c.Send(ctx, r)
	// This answer comes from a cache, which a new user reaches a moment late.
	if err != nil && rest.Sleep(ctx, shared.RecheckPause) == nil {
		_, err = c.Send(ctx, r)
	}
	return err == nil, rest.AsError(err).NotFound() && strings.Contains(rest.AsError(err).Message, userID)
}

// adviseOnUser returns advice for a login or a display name that was given in place of a user's id, or "".
func adviseOnUser(ctx context.Context, c *shared.Clients, name string) string {
	got, err := c.Send(ctx, rest.Request{
		Method: http.MethodPost, Path: rest.Path("v3", "principals"), Query: url.Values{"action": {"search"}},
		Inquiry: true,
		Body:    wire.Object{"name": name, "principalType": "user"}, Expect: rest.IsCollection,
		Within: shared.AdviceTimeout,
	})
	if err != nil {
		return ""
	}
	var settings []string
	for _, found := range got.Object.Objects("data") {
		id, local := strings.CutPrefix(found.String("id"), localPrincipal)
		switch {
		case id == name && local:
			return ""
		case !strings.EqualFold(found.String("loginName"), name) && !strings.EqualFold(found.String("name"), name):
		case local:
			settings = append(settings, fmt.Sprintf("user_id = %q", id))
		default:
			settings = append(settings, fmt.Sprintf("user_principal_id = %q", id))
		}
	}
	if settings == nil {
		return ""
	}
	return "For the user of that name, set " + strings.Join(settings, " or ")
}

// CheckNewUser is for the plan that replaces a binding's user, since the old binding is gone by the time that
// the new one is checked. OnlyOne says that of the user and the principal, one is as it was.
func CheckNewUser(ctx context.Context, c *shared.Clients, userID, principal string, onlyOne bool) error {
	ctx, cancel := context.WithTimeout(ctx, shared.AdviceTimeout)
	defer cancel()
	sure, err := checkUser(ctx, c, userID, principal)
	switch {
	case errors.As(err, &wrongSubjectError{}):
		return err
	case err == nil && !sure && userID != "" && principal != "" && onlyOne:
		return errors.New("only one of user_id and user_principal_id changes, and this user may not look up whether " +
			"they are still the same person: remove the argument that does not change")
	}
	// Anything else is left to the apply.
	return nil
}
