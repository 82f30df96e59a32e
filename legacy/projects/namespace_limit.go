package projects

import (
	"context"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/wire"
)

const (
	limitBlock = "container_resource_limit"
	// inheritedNote holds the entries of the container limit that came from the project.
	inheritedNote = "inherited_limit"
)

// noteInheritedLimit records which of a namespace's container limits came from its project.
// It reads the project only when the limits have changed since the last read.
func noteInheritedLimit(ctx context.Context, call *lifecycle.Call, object wire.Object, values mapping.Values) error {
	limit, before := values.Object(limitBlock+".0"), call.Values.Object(limitBlock+".0")
	gained := limit.Clone()
	for name := range limit {
		if before.String(name) != "" {
			delete(gained, name)
		}
	}
	switch {
	case call.Op == lifecycle.OpLookup:
	case blank(limit):
		delete(call.Notes, inheritedNote)
	case call.Op == lifecycle.OpCreate, call.Op == lifecycle.OpUpdate && call.Changed(limitBlock):
		call.Notes.Set(inheritedNote, gained)
	case call.Notes[inheritedNote] == nil || !sameLimit(limit, before):
		inherited, err := projects.Namespaces(call.Clients, values.String("project_id")).InheritedLimit(ctx, object)
		if err != nil {
			// This happens with a cluster-scoped token, which may not read projects.
			call.Notes.Set(inheritedNote, gained)
			return nil //nolint:nilerr // The namespace itself was read.
		}
		call.Notes.Set(inheritedNote, containerLimit("").Spec.Fields.Read(inherited, nil))
	}
	return nil
}

func sameLimit(a, b mapping.Values) bool {
	for name := range containerLimit("").Spec.Fields {
		if a.String(name) != b.String(name) {
			return false
		}
	}
	return true
}

// onlyInheritedLimit returns the limit block's path if the configuration differs from the state only by limits that
// the namespace inherited. That is no change.
func onlyInheritedLimit(prior, config mapping.Values, notes wire.Object) []string {
	if config[limitBlock] == (mapping.Unknown{}) {
		return nil
	}
	if notes[inheritedNote] == nil && blank(config[limitBlock]) {
		// This is the incumbent's state before its first refresh, so nothing says where the limit came from.
		return []string{limitBlock}
	}
	wanted := config.Object(limitBlock + ".0").Clone()
	for name, inherited := range notes.Object(inheritedNote) {
		if blank(wanted[name]) {
			wanted[name] = inherited
		}
	}
	for _, value := range wanted {
		if value == (mapping.Unknown{}) {
			return nil
		}
	}
	if sameLimit(prior.Object(limitBlock+".0"), wanted) {
		return []string{limitBlock}
	}
	return nil
}
