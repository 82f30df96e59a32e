package check

import "fmt"

// WriteOnly is the rules between an attribute `x`, its write-only twin `x_wo`, and `x_wo_version`.
type WriteOnly struct {
	// Of is `x`.
	Of string
	// Beside allows `x` and `x_wo` together, and NeedsVersion refuses `x_wo` without its version.
	Beside, NeedsVersion bool
}

// Twin is the name of the write-only attribute.
func (w WriteOnly) Twin() string { return w.Of + "_wo" }

// Version is the name of the attribute whose change is the sign to send the twin.
func (w WriteOnly) Version() string { return w.Of + "_wo_version" }

// Problem says what is wrong with a configuration that sets the twin or the version, or returns "".
// An attribute that is not yet known is neither set nor unset.
func (w WriteOnly) Problem(name string, isSet, isUnset func(name string) bool) string {
	switch {
	case name == w.Version() && isUnset(w.Twin()):
		return fmt.Sprintf("%s has no effect without %s: set both, or neither.", name, w.Twin())
	case name == w.Twin() && !w.Beside && isSet(w.Of):
		return fmt.Sprintf("Set %s or %s, and not both.", w.Of, name)
	case name == w.Twin() && w.NeedsVersion && isUnset(w.Version()):
		return fmt.Sprintf("Terraform cannot see %s change. Set %s to 1, and raise it with each new value.", name, w.Version())
	}
	return ""
}

// Missing is the error of a create that has neither the attribute nor its twin.
func (w WriteOnly) Missing() error {
	return fmt.Errorf("%s or %s is required to create the resource", w.Of, w.Twin())
}
