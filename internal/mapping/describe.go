package mapping

import (
	"fmt"
	"math"
	"strings"
)

// FullDescription is the description, with the allowed values, the default and
// whether a change replaces the resource.
func (f Field) FullDescription() string {
	if f.Description == "" || !f.Settable() {
		return f.Description
	}
	parts := []string{f.Description}
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(len(f.OneOf) > 0, "One of `%s`.", strings.Join(f.OneOf, "`, `"))
	if f.Range != nil {
		add(f.Range[1] < math.MaxInt32, "From %d to %d.", f.Range[0], f.Range[1])
		add(f.Range[1] >= math.MaxInt32, "At least %d.", f.Range[0])
	}
	if f.Shape == ShapeOne && !f.Single {
		add(true, "Only the %s block counts.", f.countingBlock())
	}
	switch {
	case f.Required, f.RequiredUnlessWriteOnly:
	case f.Default == "":
		add(true, "Defaults to an empty string.")
	case f.Default != nil:
		add(true, "Defaults to `%v`.", f.Default)
	case f.Clearable && f.ServerDefault != nil:
		add(true, "When omitted, a value that this provider applied goes back to `%v`, with which Rancher starts. "+
			"Any other is kept.", f.ServerDefault)
	case f.ServerDefault != nil:
		add(true, "When omitted, Rancher uses `%v`.", f.ServerDefault)
	case strings.Contains(f.Description, "When omitted"):
	case f.Clearable, f.Metadata && f.Computed && !f.Local:
		add(true, "When omitted, what this provider applied is removed, and anything else is kept.")
	case f.Computed:
		add(true, "When omitted, the current value is kept.")
	default:
		add(true, "Unset by default.")
	}
	add(f.WriteOnly, "No plan or state holds it. Needs Terraform or OpenTofu 1.11 or later.")
	add(f.Since != "", "Needs Rancher %s or later.", f.Since)
	add(f.CreateOnly, "Rancher takes it only at creation, so no change to it is ever planned.")
	add(f.ForceNew, "Changing it replaces the resource.")
	return strings.Join(parts, " ")
}

// countingBlock says in a word which of several blocks counts.
func (f Field) countingBlock() string {
	if f.LastCounts {
		return "last"
	}
	return "first"
}
