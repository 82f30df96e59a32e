package wire

import (
	"cmp"
	"strings"
)

// State is the object's state in either API style, such as "active".
func (o Object) State() string {
	return cmp.Or(o.String("metadata.state.name"), o.String("state"))
}

// Condition returns the object's condition of a type in either API style, or nil.
func (o Object) Condition(kind string) Object {
	for _, condition := range append(o.Objects("conditions"), o.Objects("status.conditions")...) {
		if condition.String("type") == kind {
			return condition
		}
	}
	return nil
}

// Progress describes the object's state, with Rancher's message about it.
func (o Object) Progress() string {
	if o.State() == "" && o.String("removed") != "" {
		return "Rancher's controllers have not finished removing it"
	}
	message := cmp.Or(o.String("metadata.state.message"), o.String("transitioningMessage"))
	return strings.TrimSuffix("state "+cmp.Or(o.State(), "not reported")+": "+message, ": ")
}

// Holds reports whether each of these conditions has the status True.
func (o Object) Holds(conditions ...string) bool {
	for _, kind := range conditions {
		if o.Condition(kind).String("status") != "True" {
			return false
		}
	}
	return true
}
