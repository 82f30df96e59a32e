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
			"Turning it off makes Rancher delete the provider's users, tokens and role bindings.").Default(true),
		"access_mode": fields.String("Who may log in: anybody (`unrestricted`), only `allowed_principal_ids` (`required`), "+
			"or those and the members of any cluster or project (`restricted`).").OneOf("required", "restricted", "unrestricted").Default("unrestricted"),
		"allowed_principal_ids": fields.List("Users and groups that may log in, such as `" + p.id + "_user://<id>`. Needed unless `access_mode` is `unrestricted`."),
		"name":                  fields.String("Rancher's name for the provider, `" + p.id + "`.").ReadOnly(),
		"type":                  fields.String("Rancher's type for the provider, `" + p.wireType + "`.").ReadOnly(),
	}))
	return resource.Definition{
		Name: "rancher2_auth_config_" + p.suffix,
		Description: "Lets people log in to Rancher through " + p.title + ". Destroying the resource turns the provider off, " +
			"upon which Rancher erases its settings and deletes its users, tokens and role bindings.",
		Fields: all,
		Store:  p.store,
		Import: &resource.Import{Form: p.id, Parse: func(id string) (string, fields.Values, bool) {
			return p.id, nil, strings.EqualFold(id, p.id)
		}},
		Validate: p.validate,
		Plan:     p.plan,
		View:     p.view,
		Create:   func(ctx context.Context, call *resource.Call) error { return p.create(ctx, call, all) },
	}
}

func (p provider) store(c *shared.Clients, values fields.Values) shared.Store {
	store := c.AuthConfig(p.id, p.wireType)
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
	config, err := call.Store().Update(ctx, p.id, func(current shared.Object) error {
		found := all.Read(current, nil)
		for _, name := range []string{"labels", "annotations"} {
			maps.DeleteFunc(found.Object(name), func(key string, value any) bool { return shared.ServerOwnedKey(key, shared.AsString(value)) })
		}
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

func (p provider) plan(ctx context.Context, diff *schema.ResourceDiff, _ any) error {
	if was, will := diff.GetChange("enabled"); was == true && will == false && diff.NewValueKnown("enabled") {
		shared.Warn(ctx, "Turning the provider off deletes its users",
			"When %q is turned off, Rancher deletes the users that came from it, with their tokens and role bindings.", p.id)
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
