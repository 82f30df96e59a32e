package manifests

import (
	"context"
	"errors"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/wire"
)

func planManifest(ctx context.Context, p *lifecycle.Plan) error {
	keepIgnoredChanges(p)
	dryRun, imported := planIdentity(p), p.Notes.Bool(importedNote)
	have, _ := manifests.ParseID(p.ID)
	if imported && p.Changes(shownPart) && sameObject(manifests.IDOf("", part(p.Config, shownPart)), have) {
		shared.Warn(ctx, "The first apply after an import removes no field",
			"%q was imported with every field that it had. "+
				"A line that this plan takes out of manifest leaves the state, and stays in the cluster.", p.ID)
	}
	if !dryRun {
		return nil
	}
	ctx = withHiddenValues(ctx, p.Config)
	m, whole, err := configuredObject(p.Clients, p.Config)
	if err != nil {
		return err
	}
	// The first apply after an import removes nothing, which a dry run of an update cannot imitate.
	err = m.DryRun(ctx, whole, p.ID != "" && !imported)
	var replace manifests.ReplaceError
	switch {
	case !errors.As(err, &replace):
		// The plan's own context does not know the single values of the sensitive part.
		return refusedInDryRun(manifests.Redacted(ctx, err))
	case replace.Danger == "":
		p.Replace(shownPart, hiddenPart)
	default:
		// An error here would also stop a plan with -replace, of which Terraform tells a provider nothing.
		shared.Warn(ctx, "This update will fail unless the object is replaced", "%q: %v.", p.ID, replace)
	}
	return nil
}

// keepIgnoredChanges plans no change to a document that differs from the state's only in ignored fields.
func keepIgnoredChanges(p *lifecycle.Plan) {
	ignored := ignoredIn(p.Config)
	if p.ID == "" || len(ignored) == 0 {
		return
	}
	for _, name := range []string{shownPart, hiddenPart} {
		if name == hiddenPart && (p.Config.UsesWriteOnly(name) || p.Prior.UsesWriteOnly(name)) {
			continue
		}
		before, now := manifests.WithEncodedData(part(p.Prior, name)), manifests.WithEncodedData(part(p.Config, name))
		if len(before) > 0 && len(now) > 0 && wire.SameJSON(fieldpath.Copy(now, before, ignored), before) {
			p.Keep(name)
		}
	}
}
