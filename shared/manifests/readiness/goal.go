// Package readiness judges a Kubernetes object by its status: is a wait over, still going on, or hopeless?
// It makes no request.
package readiness

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/wire"
)

// Goal is what a wait is for. All of its parts must hold at once.
type Goal struct {
	// Ready asks for what kubectl and Flux call ready.
	Ready      bool
	Conditions []Condition
	Fields     []Field
}

// Condition is an entry of status.conditions, with the status that it must have.
type Condition struct{ Type, Status string }

// Field is a field that must have a value. With an empty Value, any value that is not empty will do.
type Field struct {
	Path  fieldpath.Path
	Value string
}

// Verdict says how far an object is from a goal. Both texts are empty once the goal is met.
type Verdict struct {
	// Pending says what is still missing.
	Pending string
	// Failure says why the object's controller has given up on this spec.
	Failure string
}

const notSeenYet = "its controller has not seen the change yet"

// IsEmpty reports whether there is nothing to wait for.
func (g Goal) IsEmpty() bool { return !g.Ready && len(g.Conditions)+len(g.Fields) == 0 }

// Judge compares a live object, which must have its apiVersion and kind, with the goal.
func (g Goal) Judge(live wire.Object) Verdict {
	if isStale(live.Object("status"), live) {
		return Verdict{Pending: notSeenYet}
	}
	pending := g.firstUnmet(live)
	if pending == "" {
		return Verdict{}
	}
	return Verdict{Pending: pending, Failure: finalFailure(live)}
}

func (g Goal) firstUnmet(live wire.Object) string {
	for _, condition := range g.Conditions {
		if pending := condition.unmet(live); pending != "" {
			return pending
		}
	}
	for _, field := range g.Fields {
		if pending := field.unmet(live); pending != "" {
			return pending
		}
	}
	if g.Ready {
		return whyNotReady(live)
	}
	if slices.ContainsFunc(g.Conditions, Condition.meansSuccess) {
		return pendingRollout(live)
	}
	return ""
}

// meansSuccess is false for a wait that expects a failure. Such a wait needs no rollout.
func (c Condition) meansSuccess() bool {
	failures := []string{"failed", "failuretarget", "replicafailure", "stalled", "suspended"}
	return strings.EqualFold(c.Status, "True") && !slices.Contains(failures, strings.ToLower(c.Type))
}

func (c Condition) unmet(live wire.Object) string {
	var have wire.Object
	var types []string
	for _, condition := range live.Objects("status.conditions") {
		types = append(types, condition.String("type"))
		if strings.EqualFold(condition.String("type"), c.Type) {
			have = condition
		}
	}
	switch {
	case have == nil && c.isMetByRollout(live):
		return ""
	case have == nil:
		return fmt.Sprintf("it has no condition %s among %v", c.Type, types)
	case isStale(have, live):
		return notSeenYet
	case !strings.EqualFold(have.String("status"), c.Status):
		return describe(have)
	}
	return ""
}

// isMetByRollout recognises a wait for a kind that reports no conditions, and is ready once it has rolled out.
func (c Condition) isMetByRollout(live wire.Object) bool {
	asksReady := strings.EqualFold(c.Type, "Ready") || strings.EqualFold(c.Type, "Available")
	kind := kindOf(live)
	return asksReady && c.meansSuccess() && (kind == statefulSet || kind == daemonSet)
}

// unmet quotes the field's value only from the status, since any other field may hold a secret.
func (f Field) unmet(live wire.Object) string {
	values := f.Path.Values(live)
	for _, value := range values {
		if f.Value == "" && !wire.IsZero(value) || f.Value != "" && wire.AsString(value) == f.Value {
			return ""
		}
	}
	switch {
	case len(values) == 0 || f.Value == "":
		return fmt.Sprintf("%s has no value yet", f.Path)
	case strings.HasPrefix(f.Path.String(), "status."):
		return fmt.Sprintf("%s is %q, and not %q", f.Path, wire.AsString(values[0]), f.Value)
	}
	return fmt.Sprintf("%s has another value", f.Path)
}

// isStale reports whether a status, or one of its conditions, is about an earlier spec.
func isStale(report, live wire.Object) bool {
	observed := report.Int("observedGeneration")
	isReported := observed != 0 || report.String("observedGeneration") == "0"
	return isReported && observed < live.Int("metadata.generation")
}

func describe(condition wire.Object) string {
	parts := []string{
		condition.String("type") + " is " + condition.String("status"),
		condition.String("reason"),
		condition.String("message"),
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}
