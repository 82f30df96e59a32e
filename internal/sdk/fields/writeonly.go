package fields

import (
	"cmp"
	"fmt"
	"math"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

// WithWriteOnly gives a top-level field `x` a string twin, `x_wo`, that no plan
// or state holds, and `x_wo_version`, whose change is the sign to send it.
// Both are Local. The twin's value is in the planned values of every create and
// update, and the resource says what to do with it. A required `x` becomes
// optional, and a create then needs one of the two.
func (o Object) WithWriteOnly(name string, twin Field) Object {
	original, names := o[name], check.WriteOnly{Of: name}
	if original.spec.Required {
		original = original.Optional()
		original.spec.NeededToCreate = true
	}
	twin = twin.Sensitive().Local()
	twin.spec.WriteOnlyFor = name
	version := Int(fmt.Sprintf("Change this number to have `%s` sent again.", names.Twin())).Between(1, math.MaxInt32).Local()
	version.spec.VersionOf, version.spec.ForceNewWhile = names.Twin(), original.spec.ForceNewWhile
	return o.With(Object{name: original, names.Twin(): twin, names.Version(): version})
}

// NeedsVersion refuses a write-only twin without its version, which is then how a state shows that the twin is in use.
func (f Field) NeedsVersion() Field {
	f.spec.NeedsVersion = true
	return f
}

// Beside lets a write-only twin be set together with its original.
func (f Field) Beside() Field {
	f.spec.Beside = true
	return f
}

// ofWriteOnly reports whether the field is a twin or a version, which only a configuration can give.
func (f Field) ofWriteOnly() bool { return f.spec.WriteOnlyFor != "" || f.spec.VersionOf != "" }

// validateTwin checks what a twin or a version may, and must, be set with.
func (o Object) validateTwin(name string, config Values, path cty.Path) diag.Diagnostics {
	twin := o[cmp.Or(o[name].spec.VersionOf, name)].spec
	rules := check.WriteOnly{Of: twin.WriteOnlyFor, Beside: twin.Beside, NeedsVersion: twin.NeedsVersion}
	isUnset := func(name string) bool { return config[name] == nil }
	isSet := func(name string) bool { return !isUnset(name) && config[name] != Unknown{} }
	if problem := rules.Problem(name, isSet, isUnset); problem != "" {
		return diag.Diagnostics{{Severity: diag.Error, AttributePath: path, Summary: "Invalid " + name, Detail: problem}}
	}
	return nil
}

// CheckCreate refuses a configuration that will do for an object that exists, and not to make one.
func (o Object) CheckCreate(config Values) error {
	for _, name := range o.Names() {
		if rules := (check.WriteOnly{Of: name}); o[name].spec.NeededToCreate && config[name] == nil && config[rules.Twin()] == nil {
			return rules.Missing()
		}
	}
	return nil
}

// innerSecrets returns the strings in a twin that holds a document, any of which a server might echo alone.
func innerSecrets(value any) []string {
	var found []string
	var walk func(any)
	walk = func(value any) {
		if text, isText := value.(string); isText {
			found = append(found, text)
		}
		for _, item := range shared.AsList(value) {
			walk(item)
		}
		for _, item := range shared.AsObject(value) {
			walk(item)
		}
	}
	document, _ := check.ParseYAML(shared.AsString(value)) // A password is no document.
	walk(document)
	return found
}
