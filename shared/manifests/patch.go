package manifests

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Patch sets some fields of an object that is somebody else's, and can put back what they held.
// Each patch is a field manager of its own, so Kubernetes records which fields are still the patch's.
type Patch struct {
	*Manifest
	Manager string
	// Original has the object's metadata.uid, and the values that the patch has overwritten.
	// A patched field that it lacks did not exist, or has another manager that keeps it.
	Original wire.Object
	// Sent is set once Apply has sent its write, which may have been carried out whatever the answer was.
	Sent bool
}

// NewPatchManager returns the name of the field manager for a new patch.
func NewPatchManager() string {
	return fieldManager + "-patch-" + shared.RandomMarker()[:10]
}

func (p *Patch) isOwn(entry wire.Object) bool { return entry.String("manager") == p.Manager }

// Fields returns the tree of the fields that the patch has set, and that nobody has changed since.
func (p *Patch) Fields(live wire.Object) wire.Object { return fieldsOf(live, p.isOwn) }

// soleFields is Fields without those that another manager has set to the same value. Such a field outlives the patch,
// so its value need not be recorded. That value may be a write-only secret.
func (p *Patch) soleFields(live wire.Object) wire.Object {
	others := fieldsOf(live, func(entry wire.Object) bool { return !p.isOwn(entry) })
	// A value that is already recorded stays so.
	subtract(others, restrict(p.Fields(live), p.Original))
	return unshared(p.Fields(live), others, nil)
}

// IsOn reports whether a live object is the one that was patched, and not a later one of the same name.
func (p *Patch) IsOn(live wire.Object) bool {
	return p.Original.String("metadata.uid") == live.String("metadata.uid")
}

// DryRun is Manifest.DryRun for a patch. An object that does not exist yet gives no verdict.
func (p *Patch) DryRun(ctx context.Context, manifest wire.Object) error {
	return p.dryRun(ctx, manifest, func(ctx context.Context, body wire.Object) error {
		live, err := p.readIfPresent(ctx)
		if live == nil {
			return err
		}
		return p.dryRunApply(ctx, p.Manager, p.bodyFor(live, body))
	})
}

// Apply sets the manifest's fields, and puts back those that have left the manifest. It updates Original before it
// writes, so the caller must store Original after a failure too.
func (p *Patch) Apply(ctx context.Context, manifest wire.Object) (wire.Object, error) {
	return p.write(ctx, manifest, func(body wire.Object) (patched wire.Object, err error) {
		// An empty map would make the patch the owner of the whole map.
		for _, path := range []string{"metadata.labels", "metadata.annotations", "data"} {
			if wire.IsZero(body.Get(path)) {
				body.Delete(path)
			}
		}
		if err := p.awaitObject(ctx); err != nil {
			return nil, err
		}
		err = p.clients.Retry(ctx, rest.Rules{}, func() error {
			patched, err = p.applyOnce(ctx, body)
			return err
		})
		if err != nil {
			return nil, err
		}
		// The fields that were put back are no longer the patch's.
		kept := restrict(p.Fields(patched), body)
		if !wire.SameJSON(kept, p.Fields(patched).Clone()) {
			if patched, err = p.ownOnly(ctx, kept); err != nil {
				return nil, err
			}
		}
		p.setOriginal(patched, extract(p.Original, kept))
		return patched, nil
	})
}

// awaitObject waits a short time for an object that a controller is about to create, such as a default ServiceAccount.
func (p *Patch) awaitObject(ctx context.Context) error {
	if live, err := p.readIfPresent(ctx); live != nil || err != nil {
		return err
	}
	briefly := rest.WithWaitTimeout(ctx, min(p.clients.WaitTimeout(ctx), p.clients.Config().Timeout))
	return p.clients.Wait(briefly, fmt.Sprintf("%q", p.ID), func(ctx context.Context) (bool, string, error) {
		live, err := p.readIfPresent(ctx)
		const missing = "it does not exist, and a patch creates nothing. Check its name, or use rancher2_manifest"
		return live != nil, missing, err
	})
}

func (p *Patch) applyOnce(ctx context.Context, body wire.Object) (wire.Object, error) {
	live, err := p.read(ctx)
	if err != nil {
		return nil, rest.Final{Err: err}
	}
	if !p.IsOn(live) {
		p.Original = nil
	}
	sent := p.bodyFor(live, body)
	// The values that are recorded must be the very ones that are overwritten.
	sent.Set("metadata.resourceVersion", live.Get("metadata.resourceVersion"))
	// Only Kubernetes knows which lists it merges item by item, and its answer to a dry run shows that.
	preview, err := p.send(ctx, asDryRun(p.applyRequest(p.Manager, sent)))
	if err != nil {
		return nil, err
	}
	var original any
	if after := p.soleFields(preview); len(after) > 0 {
		original = overwritten(p.Original, live, p.soleFields(live), after)
	}
	p.setOriginal(live, original)
	p.Sent = true
	return p.send(ctx, p.applyRequest(p.Manager, sent))
}

// bodyFor adds to a body the original values of the patch's other fields. Its uid keeps it from creating an object.
func (p *Patch) bodyFor(live, body wire.Object) wire.Object {
	fields := p.Fields(live)
	whole := wire.AsObject(overlay(extract(p.Original, fields), body, live, fields)).Clone()
	whole.Set("metadata.uid", live.Get("metadata.uid"))
	return whole
}

func (p *Patch) setOriginal(live wire.Object, values any) {
	p.Original = wire.AsObject(values).Clone()
	p.Original.Set("metadata.uid", live.Get("metadata.uid"))
}

// ownOnly gives up every field but those of a tree, and changes no value.
func (p *Patch) ownOnly(ctx context.Context, fields wire.Object) (wire.Object, error) {
	return p.editManagers(ctx, func(_, entry wire.Object) {
		if p.isOwn(entry) {
			entry.Set("fieldsV1", fields)
		}
	})
}

// Revert puts back what the patch overwrote, and removes what it added. A field that somebody
// has changed since stays as it is. An object that is gone, or has been created again, needs nothing.
func (p *Patch) Revert(ctx context.Context) error {
	hasFields := false
	err := p.clients.Retry(ctx, rest.Rules{}, func() error {
		live, err := p.GetSingly(ctx)
		if err != nil {
			return rest.Final{Err: err}
		}
		if hasFields = len(p.Fields(live)) > 0; !hasFields {
			return nil
		}
		identity := IdentityOf(live)
		identity.Set("metadata.resourceVersion", live.Get("metadata.resourceVersion"))
		_, err = p.send(ctx, p.applyRequest(p.Manager, p.bodyFor(live, identity)))
		return err
	})
	if err == nil && hasFields {
		_, err = p.ownOnly(ctx, nil)
	}
	if errors.Is(err, shared.ErrGone) {
		return nil
	}
	return err
}
