package shared

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"terraform-provider-rancher2/shared/rest"
)

var (
	// ErrGone marks an object that Rancher itself says no longer exists. It is
	// the only error that takes an object out of the state.
	ErrGone = errors.New("the object does not exist")
	// ErrHidden marks an object that the caller may not read, and that may or
	// may not exist. It stays in the state.
	ErrHidden = errors.New("the object is hidden from this user")
)

// Purpose is why an object is read.
type Purpose int

// An object is read for a resource's refresh, for its first read after an import, or for a data source.
const (
	Refreshing Purpose = iota + 1
	Importing
	LookingUp
)

type purposeKey struct{}

// ForRefresh returns the context for a resource's read. The first read after an import has no state to fall back on.
func ForRefresh(ctx context.Context, imported bool) context.Context {
	if imported {
		return context.WithValue(ctx, purposeKey{}, Importing)
	}
	return context.WithValue(ctx, purposeKey{}, Refreshing)
}

// ForLookup returns the context for a data source's read.
func ForLookup(ctx context.Context) context.Context {
	return context.WithValue(ctx, purposeKey{}, LookingUp)
}

type queryKey struct{}

// ForQuery returns the context for the reads of the objects that `terraform query` has listed. A query changes
// nothing, so its reads may be answered from lists, as those of a plan are.
func ForQuery(ctx context.Context) context.Context { return context.WithValue(ctx, queryKey{}, true) }

// PurposeOf returns what ForRefresh or ForLookup has set, or zero for any other call.
func PurposeOf(ctx context.Context) Purpose {
	why, _ := ctx.Value(purposeKey{}).(Purpose)
	return why
}

// AfterRefresh decides what a failed read does to the state, the same way in both halves. The object leaves the state
// only when it is gone. When the read could not be made, or was refused, the state is kept with a warning.
func AfterRefresh(ctx context.Context, subject string, err error) (gone bool, failure error) {
	switch {
	case errors.Is(err, ErrGone):
		return true, nil
	case errors.Is(err, ErrUnknown):
		Warn(ctx, "Not refreshed", "The state of %s is kept as it is, because %v.", subject, err)
	case PurposeOf(ctx) == Importing:
		return false, err
	case errors.As(err, &rest.AwayError{}):
		Warn(ctx, "Not refreshed: the cluster is not connected",
			"The state of %s is kept as it is, so that the rest of the plan can go on. Cause: %v.", subject, err)
	case errors.Is(err, ErrHidden):
		Warn(ctx, "Not refreshed: Rancher refuses to show the object",
			"The state of %s is kept as it is. Restore this user's rights or, if it has been deleted, run "+
				"`terraform state rm` on it. Cause: %v.", subject, err)
	default:
		return false, err
	}
	return false, nil
}

// Explain returns an error's text as the user sees it, without secrets.
func Explain(ctx context.Context, err error) string {
	text := strings.TrimSuffix(rest.Redact(ctx, err.Error()), ".") + "."
	if errors.Is(err, ErrUnknown) {
		text += " Nothing can be read from Rancher during this plan. If this is a data source, add depends_on with " +
			"that resource to it, so that Terraform reads it at apply."
	}
	return text
}

// IsMissingOrHidden reports whether Rancher's API answered that an object or its type is missing, or is forbidden.
func IsMissingOrHidden(err error) bool {
	e := rest.AsError(err)
	return e.NotFound() || e.UnknownType() || e.Refused(http.StatusForbidden)
}

// IsRefusedOrMissing reports whether any server answered 401, 403 or 404. It suits an optional request, for which a
// scoped token, a missing right and an older Rancher all mean the same: do without it.
func IsRefusedOrMissing(err error) bool {
	status := rest.AsError(err).Status
	return status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound
}
