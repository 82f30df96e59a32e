package fields

import (
	"fmt"
	"math"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

// The endings of a write-only twin's name, and of its version's.
const (
	twinSuffix    = "_wo"
	versionSuffix = "_wo_version"
)

// WithWriteOnly gives a top-level field `x` a string twin, `x_wo`, that no plan
// or state holds, and `x_wo_version`, whose change is the sign to send it.
// Both are Local. The twin's value is in the planned values of every create and
// update, and the resource says what to do with it. A required `x` becomes
// optional, and a create then needs one of the two.
func (o Object) WithWriteOnly(name string, twin Field) Object {
	original := o[name]
	if original.spec.Required {
		original = original.Optional()
		original.spec.NeededToCreate = true
	}
	twin = twin.Sensitive().Local()
	twin.spec.WriteOnlyFor = name
	version := Int(fmt.Sprintf("Change this number to have `%s` sent again.", name+twinSuffix)).Between(1, math.MaxInt32).Local()
	version.spec.VersionOf, version.spec.ForceNewWhile = name+twinSuffix, original.spec.ForceNewWhile
	return o.With(Object{name: original, name + twinSuffix: twin, name + versionSuffix: version})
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

// validateTwin checks what the field may, and must, be set with.
func (f Field) validateTwin(name string, config Values, path cty.Path) diag.Diagnostics {
	var problem string
	switch original := f.spec.WriteOnlyFor; {
	case f.spec.VersionOf != "" && config[f.spec.VersionOf] == nil:
		problem = fmt.Sprintf("%s has no effect without %s: set both, or neither.", name, f.spec.VersionOf)
	case original == "":
		return nil
	case !f.spec.Beside && config[original] != nil && config[original] != Unknown{}:
		problem = fmt.Sprintf("Set %s or %s, and not both.", original, name)
	case f.spec.NeedsVersion && config[original+versionSuffix] == nil:
		problem = fmt.Sprintf("Terraform cannot see %s change. Set %s to 1, and raise it with each new value.", name, original+versionSuffix)
	default:
		return nil
	}
	return diag.Diagnostics{{Severity: diag.Error, AttributePath: path, Summary: "Invalid " + name, Detail: problem}}
}

// CheckCreate refuses a configuration that will do for an object that exists, and not to make one.
func (o Object) CheckCreate(config Values) error {
	for _, name := range o.Names() {
		if o[name].spec.NeededToCreate && config[name] == nil && config[name+twinSuffix] == nil {
			return fmt.Errorf("%s or %s is required to create the resource", name, name+twinSuffix)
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
