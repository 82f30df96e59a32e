package kit

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
)

// carried lists the members of mapping.Field that a port always keeps. Any other member that is set blocks the port,
// so a new option cannot be lost in silence.
const carried = `Kind Elem Description Deprecated Required Optional Computed ForceNew Sensitive Default Clearable
	Volatile Rules OneOf Range ConflictsWith Form Sorted KeepWhen CreateOnly Wire Local Hidden OmitEmpty ClearsToNull
	Since Strict Metadata WriteOnly VersionOptional OftenSecret InPlaceOf RequiredUnlessWriteOnly Fields Key Single
	LastCounts Shared Always EmptyCounts`

// optionsLeftBehind names the members of the field that its port would not have.
func optionsLeftBehind(f mapping.Field) (names []string) {
	// These members are carried only with some values.
	carriedHere := map[string]bool{
		"Set":           f.Kind == mapping.KindList,
		"Shape":         f.Shape != mapping.ShapeOne || f.Single || !f.Settable(),
		"Absent":        fitsTag(f.Absent),
		"ServerDefault": fitsTag(f.ServerDefault),
	}
	always := strings.Fields(carried)
	for member, value := range reflect.ValueOf(f).Fields() {
		if !value.IsZero() && !carriedHere[member.Name] && !slices.Contains(always, member.Name) {
			names = append(names, member.Name)
		}
	}
	return names
}

// fitsTag reports whether a value can stand in a wire tag.
func fitsTag(value any) bool {
	switch value.(type) {
	case string, int, float64, bool:
		return !strings.ContainsAny(fmt.Sprint(value), ",`")
	}
	return false
}

// hasUnnamedFunction reports whether the field has a form, a rule or a test for which the framework half has no name.
func hasUnnamedFunction(f mapping.Field) bool {
	if needsForm(f) && f.Form.Name == "" {
		return true
	}
	unnamedRule := slices.ContainsFunc(f.Rules, func(rule check.Rule) bool { return nameOf(rule) == "" })
	return f.Settable() && (unnamedRule || f.KeepWhen != nil && nameOf(f.KeepWhen) == "")
}

// needsForm reports whether the field's form has any effect. A result is only read and stored.
func needsForm(f mapping.Field) bool {
	form := f.Form
	if form.FromWire != nil || form.Stored != nil {
		return true
	}
	return f.Settable() && (form.Same != nil || form.Tidy != nil || form.ToWire != nil)
}
