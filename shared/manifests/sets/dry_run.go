package sets

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/rest"
)

// DryRun asks the cluster about each object whose planned entry differs from the state's.
// It returns the refusals, and warns of the objects that cannot be changed in place.
func (s Set) DryRun(ctx context.Context, prior Inventory, content Content, planned map[string]string) error {
	ctx = rest.WithOnlySecrets(ctx)
	var refusals guarded[error]
	// The definitions go first: a kind whose definition is about to change is not asked about.
	for _, custom := range []bool{false, true} {
		changed := slices.DeleteFunc(keysOf(content), func(key string) bool {
			return planned[key] == prior[key].Shown || manifests.IsCustomResource(content[key]) != custom
		})
		_ = inParallel(changed, func(key string) error {
			ctx := s.withSecretsOf(ctx, content[key])
			_, isMember := prior[key]
			err := s.object(content[key]).DryRun(ctx, s.labelled(content[key]), isMember || s.AdoptExisting)
			refusals.set(key, about(ctx, key, err))
			return nil
		})
	}
	var failures []error
	var replaced, blocked []string
	for _, key := range keysOf(refusals.values) {
		var replace manifests.ReplaceError
		_, isMember := prior[key]
		switch err := refusals.values[key]; {
		case !errors.As(err, &replace):
			failures = append(failures, err)
		case !isMember:
			blocked = append(blocked, key+": "+explainUnadoptable(replace).Error()+".")
		case replace.Danger == "":
			replaced = append(replaced, key+": "+replace.Reason+".")
		default:
			blocked = append(blocked, key+": "+explainDanger(replace).Error()+".")
		}
	}
	if len(replaced) > 0 {
		shared.Warn(ctx, "Some objects will be deleted and created again", "%s", abridged(replaced, "\n"))
	}
	if len(blocked) > 0 {
		// An error here would also stop a plan with -replace, of which Terraform tells a provider nothing.
		shared.Warn(ctx, "This update will fail unless the object is replaced", "%s", abridged(blocked, "\n\n"))
	}
	return joined(failures)
}

// explainDanger is ReplaceError's own text, with the advice that suits a set.
func explainDanger(replace manifests.ReplaceError) error {
	return manifests.Reworded(replace, replace.Reason+". The object is not replaced by itself, because "+replace.Danger+
		". Undo the change, or take the object out of the content for one apply, which deletes it. "+
		"Applying with -replace deletes all of the set's objects and creates them again")
}

// explainUnadoptable does not offer -replace, which would delete the set's other objects and leave this one.
func explainUnadoptable(replace manifests.ReplaceError) error {
	return manifests.Reworded(replace, replace.Reason+", so the object that exists cannot be adopted. "+
		"Make the content match that object, or delete the object yourself")
}
