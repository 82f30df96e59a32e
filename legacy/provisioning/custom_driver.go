package provisioning

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/shared/wire"
)

// Only Rancher knows the fields of a node driver that has no block of its own, so those fields are given as maps of
// text.

const (
	customMachine    = "custom_config"
	customCredential = "custom_credential_config"
	plainFields      = "fields"
	secretFields     = "secret_fields"
)

var driverNameForm = regexp.MustCompile(`^[a-zA-Z0-9]+$`)

func driverName(value string) error {
	if !driverNameForm.MatchString(value) {
		return fmt.Errorf("must be the driver's name, in letters and digits, such as \"hetzner\" for "+
			"docker-machine-driver-hetzner, and not its id: got %q", value)
	}
	return nil
}

func customBlock(what string) fields.Field {
	return fields.Block(what+" any other node driver, such as Hetzner's, Proxmox's or your own. "+
		"A field that the driver lacks is an error.", fields.Object{
		"driver": fields.String("Name of the node driver, such as `hetzner`.").Required().ForceNew().
			Check(driverName).As(mapping.CaseBlind()),
		plainFields: fields.Map("The driver's fields, under Rancher's names for them, such as `serverType`. " +
			"Write a list with `jsonencode`. A field that is left out has the driver's default, and is no drift."),
		secretFields: fields.Map("Like `fields`, for the fields that a plan must not show. " +
			"Every field that the driver declares as a secret must be here.").Sensitive(),
	}).Local()
}

// customDriver returns the driver that a custom block names, or "".
func customDriver(values mapping.Values, block string) string {
	return strings.ToLower(values.String(block + ".0.driver"))
}

// validateDriver requires exactly one of the blocks, and refuses a field that is in both maps of the custom block.
func validateDriver(blocks fields.Object, custom string) func(mapping.Values) mapping.Problems {
	return func(config mapping.Values) mapping.Problems {
		return append(clusterparts.RequireOne(blocks)(config), validateCustom(config, custom)...)
	}
}

func validateCustom(config mapping.Values, block string) (diags mapping.Problems) {
	plain, secret := config.Object(block+".0."+plainFields), config.Object(block+".0."+secretFields)
	for _, name := range slices.Sorted(maps.Keys(plain)) {
		if _, both := secret[name]; both {
			diags = append(diags, mapping.Problem{
				Summary: "Invalid " + block,
				Detail:  fmt.Sprintf("%q is in both %s and %s: give it once.", name, plainFields, secretFields),
			})
		}
	}
	return diags
}

func allFields(block mapping.Values) map[string]string {
	all := block.StringMap(plainFields)
	maps.Copy(all, block.StringMap(secretFields))
	return all
}

// writeCustom puts a block's fields into Rancher's object. A field that has left the block goes back to its default.
func writeCustom(known provisioning.DriverFields, stored wire.Object, prior, planned mapping.Values) error {
	had, want := allFields(prior), allFields(planned)
	if prior[secretFields] == (mapping.Unknown{}) {
		// A write-only map may have held any of the driver's secrets.
		for _, name := range slices.DeleteFunc(known.Names(), func(name string) bool { return !known.Secret(name) }) {
			if _, kept := want[name]; !kept {
				stored[name] = known.Default(name)
			}
		}
	}
	for name := range had {
		if _, kept := want[name]; !kept {
			stored[name] = known.Default(name)
		}
	}
	errs := []error{shownSecrets(known, planned)}
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if old, was := had[name]; was && old == want[name] {
			continue
		}
		value, err := known.Value(name, want[name])
		stored[name], errs = value, append(errs, err)
	}
	return errors.Join(errs...)
}

func shownSecrets(known provisioning.DriverFields, block mapping.Values) error {
	shown := slices.DeleteFunc(slices.Sorted(maps.Keys(block.Object(plainFields))), func(name string) bool {
		return !known.Secret(name)
	})
	if len(shown) == 0 {
		return nil
	}
	return fmt.Errorf("the driver declares %s as secret, and a plan shows every value in %s. Move those fields to %s",
		strings.Join(shown, ", "), plainFields, secretFields)
}

// refuseShownSecrets fails a plan that would print a secret. For a driver that is not active yet, only the apply can
// check.
func refuseShownSecrets(
	ctx context.Context, plan *lifecycle.Plan, block string, schemaOf provisioning.DriverSchema,
) error {
	driver := customDriver(plan.Config, block)
	if driver == "" || wire.IsZero(plan.Config.Get(block+".0."+plainFields)) || plan.ID != "" && !plan.Changes(block) {
		return nil
	}
	return shownSecrets(provisioning.KnownFields(ctx, plan.Clients, driver, schemaOf), plan.Config.Object(block+".0"))
}

// readCustom refreshes the fields that a block has. withheld is true if Rancher leaves secrets out of its answer.
func readCustom(stored wire.Object, prior mapping.Values, withheld bool) []any {
	block := prior.Clone()
	for _, group := range []string{plainFields, secretFields} {
		for name, text := range block.StringMap(group) {
			if value, present := stored[name]; (present || !withheld) && !spells(text, value, withheld) {
				block.Object(group)[name] = fieldText(value)
			}
		}
	}
	return []any{map[string]any(block)}
}

// spells reports whether a configured text means the same as Rancher's value. trims is for the v3 API, which trims
// text.
func spells(text string, value any, trims bool) bool {
	if stored, isText := value.(string); isText {
		// A credential holds a boolean as text.
		isFlag := stored == "true" || stored == "false"
		return text == stored ||
			trims && (strings.TrimSpace(text) == stored || isFlag && strings.EqualFold(strings.TrimSpace(text), stored))
	}
	if list, isList := provisioning.TextList(text); isList {
		return wire.SameJSON(list, value) || len(list) == 0 && value == nil
	}
	return strings.EqualFold(strings.TrimSpace(text), wire.AsString(value))
}

func fieldText(value any) string {
	if list := wire.AsList(value); list != nil {
		if text, err := json.Marshal(list); err == nil {
			return string(text)
		}
	}
	return wire.AsString(value)
}

// importCustom makes the block of an imported object, from the fields that are not at their defaults.
func importCustom(driver string, known provisioning.DriverFields, stored wire.Object) []any {
	plain, secret := map[string]any{}, map[string]any{}
	for _, name := range known.Names() {
		value, byDefault := stored[name], known.Default(name)
		switch {
		case value == nil, wire.SameJSON(value, byDefault), wire.IsZero(value) && byDefault == nil:
		case known.Secret(name):
			secret[name] = fieldText(value)
		default:
			plain[name] = fieldText(value)
		}
	}
	return []any{map[string]any{"driver": driver, plainFields: plain, secretFields: secret}}
}
