package behaviour

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/auth"
	"terraform-provider-rancher2/shared/wire"
)

// authProvider is one kind of authentication provider. Its configuration always exists in Rancher, under a fixed id.
type authProvider struct {
	id, wireType string
	// forms are the rules that these arguments must pass for logins to work. Rancher stores any value, so a mismatch is
	// only a warning.
	forms map[string]check.Rule
	// directory marks the kinds that are turned on by a test login.
	directory bool
}

func (p authProvider) behaviour() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store: func(call *lifecycle.Call) shared.Store { return p.store(call) },
		Import: &lifecycle.Import{Form: p.id, Parse: func(id string) (string, mapping.Values, bool) {
			return p.id, nil, strings.EqualFold(id, p.id)
		}},
		Validate: p.validate,
		Plan:     p.plan,
		PlanDestroy: func(ctx context.Context, call *lifecycle.Call) error {
			return p.planOff(ctx, call.Clients, call.Prior.Bool("enabled"), call.Prior.Bool("delete_users_on_disable"))
		},
		Encode: p.withoutUnchangedSecrets,
		Decode: notePendingAccess,
		Create: p.create,
		Delete: func(ctx context.Context, call *lifecycle.Call) error {
			config, err := p.store(call).Get(ctx, p.id)
			if err != nil {
				return err
			}
			call.LearnSecrets(ctx, config)
			return call.DeleteObject(ctx)
		},
	}
}

func (p authProvider) store(call *lifecycle.Call) auth.ConfigStore {
	values := call.Values
	store := auth.Config(call.Clients, p.id, p.wireType).DeletingUsers(values.Bool("delete_users_on_disable"))
	settings := call.Fields.Without("enabled", "delete_users_on_disable", "access_mode", "allowed_principal_ids",
		"name", "type", "labels", "annotations")
	for name, f := range settings {
		if !wire.IsZero(values[name]) {
			store = store.Stating(f.WirePath(name))
		}
	}
	if p.directory {
		return store.TestedBy(strings.TrimSpace(values.String("test_username")), values.String("test_password"))
	}
	return store
}

// create takes over the configuration that Rancher holds, so it also clears the settings that the user has not given.
func (p authProvider) create(ctx context.Context, call *lifecycle.Call) error {
	config, err := p.store(call).TakeOver(ctx, func(current wire.Object) error {
		found := call.Fields.Read(current, nil)
		// Labels and annotations that the user has not given are somebody else's, and stay.
		delete(found, "labels")
		delete(found, "annotations")
		return errors.Join(call.Fields.Write(current, found, call.Planned, true), call.Write(ctx, current))
	})
	if err != nil {
		return err
	}
	return call.SaveObject(ctx, p.id, config)
}

// accessPendingNote carries auth.AccessPending from a refresh to the plan.
const accessPendingNote = "access_pending"

func notePendingAccess(_ context.Context, call *lifecycle.Call, config wire.Object, _ mapping.Values) error {
	delete(call.Notes, accessPendingNote)
	if config.Bool(auth.AccessPending) {
		call.Notes[accessPendingNote] = true
	}
	return nil
}

func (p authProvider) plan(ctx context.Context, plan *lifecycle.Plan) error {
	plan.Keep(ownedAnnotation(plan.Prior, plan.Config)...)
	if plan.Notes.Bool(accessPendingNote) && plan.Config["enabled"] != false {
		shared.Warn(ctx, "The authentication provider's users have yet to get their access back",
			"%q is on again, and the groups and API tokens that Rancher took while it was off are not restored. "+
				"This update restores them.", p.id)
		// Terraform calls for an update only if the plan changes something.
		plan.Set("type", mapping.Unknown{})
	}
	if !plan.Prior.Bool("enabled") || plan.Config["enabled"] != false {
		return nil
	}
	return p.planOff(ctx, plan.Clients, true, plan.Config.Bool("delete_users_on_disable"))
}

func (p authProvider) validate(config mapping.Values) (diags mapping.Problems) {
	mode, principals := strings.ToLower(config.String("access_mode")), config["allowed_principal_ids"]
	if (mode == "required" || mode == "restricted") && wire.IsZero(principals) {
		diags = append(diags, mapping.Problem{
			Path: "allowed_principal_ids", Summary: "Nobody would be allowed to log in",
			Detail: fmt.Sprintf(
				`With access_mode = %q, allowed_principal_ids must name at least one user or group. `+
					`To let anybody in, use "unrestricted".`, mode),
		})
	}
	forms := map[string]check.Rule{"allowed_principal_ids": check.PrincipalID}
	maps.Copy(forms, p.forms)
	for _, name := range slices.Sorted(maps.Keys(forms)) {
		for _, value := range append(config.Strings(name), config.String(name)) {
			if err := check.All(strings.TrimSpace(value), forms[name]); err != nil {
				diags = append(diags, mapping.Problem{
					Warning: true, Path: name, Summary: "Rancher cannot use this " + name,
					Detail: fmt.Sprintf("%s %v. Rancher stores it as it is, and logins may then fail.", name, err),
				})
				break
			}
		}
	}
	return diags
}

// planOff checks a plan that turns the provider off. It refuses a plan that would lock the caller out. If that cannot
// be determined yet, the apply checks again.
func (p authProvider) planOff(ctx context.Context, clients *shared.Clients, isOn, deletesUsers bool) error {
	if deletesUsers {
		shared.Warn(ctx, "Turning the authentication provider off deletes its users",
			"As delete_users_on_disable asks, Rancher deletes the users that came from %q, with their tokens and "+
				"role bindings. To keep them, set delete_users_on_disable = false and apply that first.", p.id)
	}
	if !isOn {
		return nil
	}
	if err := auth.Config(clients, p.id, p.wireType).RefuseLockOut(ctx); errors.Is(err, auth.ErrLockOut) {
		return err
	}
	return nil
}

// ownedAnnotation returns "annotations" if their only change is to Rancher's clean-up annotation. That is no real
// change, since delete_users_on_disable decides that annotation's value.
func ownedAnnotation(prior, config mapping.Values) []string {
	have, want := prior.StringMap("annotations"), config.StringMap("annotations")
	if value, configured := want[auth.CleanupAnnotation]; !configured || value == have[auth.CleanupAnnotation] {
		return nil
	}
	delete(want, auth.CleanupAnnotation)
	maps.DeleteFunc(have, func(key, value string) bool { return want[key] == "" && wire.ServerOwnedKey(key, value) })
	if !maps.Equal(have, want) {
		return nil
	}
	return []string{"annotations"}
}

// withoutUnchangedSecrets keeps an update from undoing a secret that somebody else has set. Two cases get their secrets
// in every update: a provider that is off, whose secrets Rancher may have erased, and a directory, whose test login
// needs the whole configuration.
func (p authProvider) withoutUnchangedSecrets(_ context.Context, call *lifecycle.Call, config wire.Object) error {
	// Only a provider that is on offers to be disabled.
	if call.Op != lifecycle.OpUpdate || p.directory || !config.Bool("enabled") || config.Get("actions.disable") == nil {
		return nil
	}
	call.Fields.OmitUnchangedSecrets(config, call.Prior, call.Planned)
	return nil
}
