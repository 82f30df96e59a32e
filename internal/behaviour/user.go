package behaviour

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// User returns the behaviour of rancher2_user.
func User() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store:  func(call *lifecycle.Call) shared.Store { return identity.Users(call.Clients) },
		Import: &lifecycle.Import{Form: "<user id>"},
		Plan: func(_ context.Context, plan *lifecycle.Plan) error {
			// An imported user needs neither.
			if plan.ID == "" && plan.Config["password"] == nil {
				return errors.New("password or password_wo is required to create the resource")
			}
			return nil
		},
		Encode: func(_ context.Context, call *lifecycle.Call, user wire.Object) error {
			// Every write carries a hidden value, which would undo a password that the user has chosen since.
			if !call.Changed("password") || call.Planned.String("password") == "" {
				delete(user, "password")
			} else if call.Planned.Bool("must_change_password") {
				user["mustChangePassword"] = true
			}
			return nil
		},
		View: func(call *lifecycle.Call, user wire.Object) {
			// Rancher clears the flag when the user has done as asked.
			if call.Values.Bool("must_change_password") {
				user["mustChangePassword"] = true
			}
		},
		Create: func(ctx context.Context, call *lifecycle.Call) error {
			if err := call.CreateObject(ctx); err != nil {
				return err
			}
			return setRetention(ctx, call)
		},
		Update: func(ctx context.Context, call *lifecycle.Call) error {
			if err := setRetention(ctx, call); err != nil {
				return err
			}
			return call.UpdateObject(ctx)
		},
		Decode: readRetention,
		Lookup: lifecycle.Finding(findUser),
	}
}

// NamedByRancher reports whether a user with no configured `name` has the one that Rancher fills in.
func NamedByRancher(prior, planned mapping.Values) bool {
	return wire.IsZero(planned["name"]) && prior.String("name") == prior.String("username")
}

func findUser(ctx context.Context, call *lifecycle.Call) (wire.Object, error) {
	filter := url.Values{}
	for _, field := range []string{"username", "name"} {
		if value := call.Values.String(field); value != "" {
			filter.Set(field, value)
		}
	}
	if len(filter) == 0 {
		return nil, errors.New("the data source has nothing to search by: set username, name or both")
	}
	if call.Values.Bool("is_external") && filter.Has("name") {
		filter.Set("username", "")
	}
	return call.Find(ctx, filter)
}

func retentionFields() map[string]string {
	return map[string]string{"disable_after": "disableAfter", "delete_after": "deleteAfter"}
}

func setRetention(ctx context.Context, call *lifecycle.Call) error {
	periods := map[string]string{}
	for name, field := range retentionFields() {
		if call.Changed(name) {
			periods[field] = call.Planned.String(name)
		}
	}
	if len(periods) == 0 {
		return nil
	}
	return identity.Users(call.Clients).SetRetention(ctx, call.ID(), periods)
}

// readRetention costs a request, so it refreshes only the periods that the state has.
func readRetention(ctx context.Context, call *lifecycle.Call, _ wire.Object, values mapping.Values) error {
	if call.Op != lifecycle.OpRead || values.String("disable_after")+values.String("delete_after") == "" {
		return nil
	}
	held, err := identity.Users(call.Clients).Retention(ctx, call.ID())
	if rest.AsError(err).Refused(http.StatusForbidden) {
		shared.Warn(ctx, "A user's retention was not refreshed",
			"disable_after and delete_after of %q keep their stored values, because the provider's user may not read "+
				"them: %v. Use an admin's token to have them refreshed.", call.ID(), err)
		return nil
	}
	for name, field := range retentionFields() {
		known := values.String(name)
		if err == nil && known != "" && !mapping.Duration().Holds(known, held.String(field)) {
			values[name] = held.String(field)
		}
	}
	return err
}
