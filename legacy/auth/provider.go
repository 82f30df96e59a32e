package auth

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

// provider is one kind of authentication provider. Its configuration always exists in Rancher, under a fixed id.
type provider struct {
	// suffix ends the resource's name, and title is what the manual calls the provider.
	suffix, title string
	id, wireType  string
	fields        fields.Object
	// forms are what these strings must look like for logins to work. Rancher stores anything, so a mismatch is a warning.
	forms map[string]check.Rule
	// directory marks the kinds that are turned on by a test login.
	directory bool
	// view is that of resource.Definition.
	view func(*resource.Call, shared.Object)
}

func (p provider) definition() resource.Definition {
	all := fields.WithMetadata(p.fields.With(fields.Object{
		"enabled": fields.Bool("Whether people can log in through this provider. Only one provider besides local can be on. " +
			"While it is off its users cannot log in or use their tokens, and turning it on again gives them their access back.").Default(true),
		"delete_users_on_disable": fields.Bool("Have Rancher delete the provider's users, tokens and role bindings when it is turned off, destroyed or replaced. " +
			"A destroy goes by the value that was last applied.").Local(),
		"access_mode": fields.String("Who may log in: anybody (`unrestricted`), only `allowed_principal_ids` (`required`), "+
			"or those and the members of any cluster or project (`restricted`).").OneOf("required", "restricted", "unrestricted").Default("unrestricted"),
		"allowed_principal_ids": fields.List("Users and groups that may log in, such as `" + p.id + "_user://<id>`. Needed unless `access_mode` is `unrestricted`."),
		"name":                  fields.String("Rancher's name for the provider, `" + p.id + "`.").ReadOnly(),
		"type":                  fields.String("Rancher's type for the provider, `" + p.wireType + "`.").ReadOnly(),
	}))
	return resource.Definition{
		Name: "rancher2_auth_config_" + p.suffix,
		Description: "Lets people log in to Rancher through " + p.title + ". Destroying the resource turns the provider off " +
			"and erases its settings. Its users, tokens and role bindings stay, unless `delete_users_on_disable` is true.",
		Fields: all,
		Store:  func(c *shared.Clients, values fields.Values) shared.Store { return p.store(c, values) },
		Import: &resource.Import{Form: p.id, Parse: func(id string) (string, fields.Values, bool) {
			return p.id, nil, strings.EqualFold(id, p.id)
		}},
		Validate:  p.validate,
		Unchanged: ownedAnnotation,
		Plan:      p.plan,
		PlanDestroy: func(ctx context.Context, call *resource.Call) error {
			return p.planOff(ctx, call.Clients, call.Prior.Bool("enabled"), call.Prior.Bool("delete_users_on_disable"))
		},
		Encode: p.withoutUnchangedSecrets,
		View:   p.view,
		Create: func(ctx context.Context, call *resource.Call) error { return p.create(ctx, call, all) },
	}
}

func (p provider) store(c *shared.Clients, values fields.Values) shared.AuthConfigStore {
	store := c.AuthConfig(p.id, p.wireType).DeletingUsers(values.Bool("delete_users_on_disable"))
	for name, f := range p.fields {
		if !shared.IsZero(values[name]) {
			store = store.Stating(f.WirePath(name))
		}
	}
	if p.directory {
		return store.TestedBy(strings.TrimSpace(values.String("test_username")), values.String("test_password"))
	}
	return store
}

// create takes over whatever Rancher holds, so it also clears the settings that the configuration lacks.
func (p provider) create(ctx context.Context, call *resource.Call, all fields.Object) error {
	config, err := p.store(call.Clients, call.Values).TakeOver(ctx, func(current shared.Object) error {
		found := all.Read(current, nil)
		// Those that the configuration lacks are somebody else's.
		delete(found, "labels")
		delete(found, "annotations")
		return errors.Join(all.Write(current, found, call.Planned, true), call.Write(ctx, current))
	})
	if err != nil {
		return err
	}
	return call.SaveObject(ctx, p.id, config)
}

func (p provider) validate(config fields.Values) (diags diag.Diagnostics) {
	mode, principals := strings.ToLower(config.String("access_mode")), config["allowed_principal_ids"]
	if (mode == "required" || mode == "restricted") && shared.IsZero(principals) {
		diags = append(diags, diag.Diagnostic{
			Severity: diag.Error, AttributePath: cty.GetAttrPath("allowed_principal_ids"), Summary: "Nobody would be allowed to log in",
			Detail: fmt.Sprintf(`With access_mode = %q, allowed_principal_ids must name at least one user or group. To let anybody in, use "unrestricted".`, mode),
		})
	}
	forms := map[string]check.Rule{"allowed_principal_ids": check.PrincipalID}
	maps.Copy(forms, p.forms)
	for _, name := range slices.Sorted(maps.Keys(forms)) {
		for _, value := range append(config.Strings(name), config.String(name)) {
			if err := check.All(strings.TrimSpace(value), forms[name]); err != nil {
				diags = append(diags, diag.Diagnostic{
					Severity: diag.Warning, AttributePath: cty.GetAttrPath(name), Summary: "Rancher cannot use this " + name,
					Detail: fmt.Sprintf("%s %v. Rancher stores it as it is, and logins may then fail.", name, err),
				})
				break
			}
		}
	}
	return diags
}

func (p provider) plan(ctx context.Context, diff *schema.ResourceDiff, meta any) error {
	if was, will := diff.GetChange("enabled"); was != true || will != false || !diff.NewValueKnown("enabled") {
		return nil
	}
	clients, _ := meta.(*shared.Clients)
	return p.planOff(ctx, clients, true, diff.Get("delete_users_on_disable") == true)
}

// planOff refuses a lock-out before anything is applied. Where that cannot be told yet, the apply asks again.
func (p provider) planOff(ctx context.Context, clients *shared.Clients, isOn, deletesUsers bool) error {
	if deletesUsers {
		shared.Warn(ctx, "Turning the provider off deletes its users",
			"As delete_users_on_disable asks, Rancher deletes the users that came from %q, with their tokens and role bindings.", p.id)
	}
	if !isOn {
		return nil
	}
	if err := clients.AuthConfig(p.id, p.wireType).RefuseLockOut(ctx); errors.Is(err, shared.ErrLockOut) {
		return resource.Refusal{Cause: err}
	}
	return nil
}

// ownedAnnotation takes a configured clean-up annotation for no change, since delete_users_on_disable decides its value.
func ownedAnnotation(prior, config, _ fields.Values) []string {
	have, want := prior.StringMap("annotations"), config.StringMap("annotations")
	if value, configured := want[shared.CleanupAnnotation]; !configured || value == have[shared.CleanupAnnotation] {
		return nil
	}
	delete(want, shared.CleanupAnnotation)
	maps.DeleteFunc(have, func(key, value string) bool { return want[key] == "" && shared.ServerOwnedKey(key, value) })
	if !maps.Equal(have, want) {
		return nil
	}
	return []string{"annotations"}
}

// withoutUnchangedSecrets keeps an update from undoing somebody else's new secret. One that is off may
// have been erased, and a directory is tested whole, so those get theirs every time.
func (p provider) withoutUnchangedSecrets(_ context.Context, call *resource.Call, config shared.Object) error {
	// Only a provider that is on offers to be disabled.
	if call.Op != resource.OpUpdate || p.directory || !config.Bool("enabled") || config.Get("actions.disable") == nil {
		return nil
	}
	for name, f := range p.fields {
		if f.Spec().Hidden && !call.Changed(name) {
			config.Delete(f.WirePath(name))
		}
	}
	return nil
}

// secret is what Rancher needs and never shows again.
func secret(description string) fields.Field {
	return fields.String(description + " Rancher never returns it, so a change made elsewhere goes unnoticed.").Required().Sensitive().Hidden()
}

// asPEM sends a field without the indentation of a heredoc, which Rancher could not parse.
func asPEM(f fields.Field) fields.Field { return f.Sensitive().Tidy(check.Unindent) }

func urls(names ...string) map[string]check.Rule {
	forms := map[string]check.Rule{}
	for _, name := range names {
		forms[name] = check.HTTPURL
	}
	return forms
}
