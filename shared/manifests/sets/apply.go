package sets

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/manifests/readiness"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// trimTimeout bounds the reads with which a failed apply checks what it has left.
const trimTimeout = 20 * time.Second

// applying is one apply of a set.
type applying struct {
	Set
	content Content
	prior   Inventory
	planned map[string]string
	// resend has unchanged objects applied too.
	resend bool

	// members and objects start with the prior ones, and follow each write.
	members guarded[Member]
	objects guarded[*found]
}

// Apply writes the objects that have changed, deletes those that have left the content, and waits.
// After a failure too, the inventory that it returns has every object that may be the set's.
func (s Set) Apply(ctx context.Context, prior Inventory, content Content, resend bool) (Inventory, error) {
	ctx = rest.WithOnlySecrets(ctx)
	a := &applying{Set: s, content: content, prior: prior, planned: s.Plan(prior, content), resend: resend}
	objects, err := s.read(ctx, prior)
	if err != nil {
		return prior, err
	}
	a.objects.values, a.members.values = objects, Inventory{}
	maps.Copy(a.members.values, prior)
	if err := a.writeStages(ctx); err != nil {
		a.addUnconfirmed(ctx)
		return a.members.values, err
	}
	if err := a.prune(ctx); err != nil || !s.WaitForReady {
		return a.members.values, err
	}
	return a.members.values, a.awaitReady(ctx, keysOf(content))
}

// ownLive returns the live object of a member, or nil if it is gone, going, or no longer the set's.
func (a *applying) ownLive(key string) wire.Object {
	f := a.objects.get(key)
	if f == nil || f.live == nil || shared.BeingDeleted(f.live) || !a.holds(a.prior[key], f.live) {
		return nil
	}
	return f.live
}

func (a *applying) isUpToDate(key string) bool {
	live := a.ownLive(key)
	switch {
	case a.planned[key] != a.prior[key].Shown:
		return false
	case live == nil:
		return a.prior[key].Finished
	}
	return !a.resend && manifests.SetOf(live) == a.Name
}

// labelled returns a copy of a manifest with the set's label.
func (s Set) labelled(manifest wire.Object) wire.Object {
	body := manifest.Clone()
	if body.Object("metadata.labels") == nil {
		body.Set("metadata.labels", wire.Object{})
	}
	body.Object("metadata.labels")[manifests.SetLabel] = s.Name
	return body
}

func (a *applying) write(ctx context.Context, key string) error {
	m, body := a.object(a.content[key]), a.labelled(a.content[key])
	write := a.create
	if a.ownLive(key) != nil {
		write = a.update
	}
	live, err := write(ctx, m, body)
	if manifests.IsMalformed(err) && a.changesDefinitionOf(m.ID) {
		// The API server takes a moment to check objects by a changed definition, and no status shows when it does.
		const what = "the changed definition"
		_ = a.Clients.WaitBriefly(ctx, what, rest.CacheLag, func(ctx context.Context) (bool, error) {
			live, err = write(ctx, m, body)
			return !manifests.IsMalformed(err), nil
		})
	}
	if err != nil {
		return err
	}
	if live, err = m.CleanUp(ctx, a.prior[key].shown(), body, live); err != nil {
		return err
	}
	a.objects.set(key, &found{Manifest: m, live: live})
	a.members.set(key, a.memberOf(key, m, live))
	return nil
}

func (a *applying) changesDefinitionOf(id manifests.ID) bool {
	for key, manifest := range a.content {
		defines := manifest.String("spec.group") == id.Group && manifest.String("spec.names.kind") == id.Kind
		if defines && a.planned[key] != a.prior[key].Shown {
			return true
		}
	}
	return false
}

func (a *applying) create(ctx context.Context, m *manifests.Manifest, body wire.Object) (wire.Object, error) {
	live, err := m.Create(ctx, body)
	var taken manifests.ExistsError
	switch {
	case !errors.As(err, &taken):
		return live, err
	case a.hasLabel(taken.Live):
		return a.update(ctx, m, body)
	case a.AdoptExisting:
		live, err = m.Adopt(ctx, body)
		if replace := (manifests.ReplaceError{}); errors.As(err, &replace) {
			return nil, explainUnadoptable(replace)
		}
		return live, err
	}
	owner := "is not part of this set"
	if other := manifests.SetOf(taken.Live); other != "" {
		owner = fmt.Sprintf("belongs to the set %q", a.Cluster+"/"+other)
	}
	return nil, fmt.Errorf("the object already exists, and %s. Take it out of the content, "+
		"or set adopt_existing = true, after which a destroy deletes it too", owner)
}

// update replaces an object whose change needs that, unless that could delete data.
func (a *applying) update(ctx context.Context, m *manifests.Manifest, body wire.Object) (wire.Object, error) {
	live, err := m.Apply(ctx, body)
	var replace manifests.ReplaceError
	switch {
	case !errors.As(err, &replace):
		return live, err
	case replace.Danger != "":
		return nil, explainDanger(replace)
	}
	if err := m.Delete(ctx); err != nil {
		return nil, fmt.Errorf("deleting it, since %s: %w", replace.Reason, err)
	}
	return m.Create(ctx, body)
}

// memberOf records an object that has just been written.
func (a *applying) memberOf(key string, m *manifests.Manifest, live wire.Object) Member {
	member := Member{
		Shown: a.planned[key], Plural: m.Plural, ClusterWide: m.ID.Namespace == "", UID: live.String("metadata.uid"),
		Finished: manifests.DeletesItself(live) && !a.WaitForReady,
	}
	if a.WriteOnlyVersion != 0 {
		member.Owned = manifests.OwnershipDigest(live, manifests.OwnFields(live), m.Ignored)
		return member
	}
	member.Respelt = wire.Object{}
	manifests.Drift{Live: live, Respelt: member.Respelt, Ignored: m.Ignored}.Learn(withoutValues(member.shown()))
	if manifests.IsSecret(live) {
		member.Secrets = digestsOf(a.content[key])
	}
	return member
}

// addUnconfirmed adds, after a failure, the objects of the content that may be the set's although no write has
// confirmed them: an answer may have been lost, or an earlier failed create may have released them.
// An entry too many does no harm. The next refresh drops it, and nothing without the set's label is deleted.
func (a *applying) addUnconfirmed(ctx context.Context) {
	unconfirmed := Inventory{}
	for key, manifest := range a.content {
		if _, known := a.members.values[key]; !known {
			unconfirmed[key] = Member{Shown: remarked(manifest, notApplied)}
		}
	}
	reading, cancel := context.WithTimeout(ctx, trimTimeout)
	defer cancel()
	objects, _ := a.read(reading, unconfirmed) // What could not be read stays.
	for key, member := range unconfirmed {
		f := objects[key]
		if !errors.Is(f.err, shared.ErrGone) && (f.live == nil || a.hasLabel(f.live)) {
			a.members.set(key, member)
		}
	}
}

// prune deletes the objects that have left the content.
func (a *applying) prune(ctx context.Context) error {
	// An object may only have changed its key, as when its kind turns out to have no namespace.
	staying := map[string]bool{}
	for key := range a.content {
		staying[a.objects.get(key).live.String("metadata.uid")] = true
	}
	leaving := map[string]*found{}
	for key := range a.prior {
		switch f := a.objects.get(key); {
		case a.content[key] != nil:
		case f.live != nil && staying[f.live.String("metadata.uid")]:
			delete(a.members.values, key)
		default:
			leaving[key] = f
		}
	}
	deleted, err := a.deleteAll(ctx, leaving)
	for _, key := range deleted {
		delete(a.members.values, key)
	}
	return err
}

// awaitReady waits for some objects at once. The first final failure ends the other waits.
func (a *applying) awaitReady(ctx context.Context, keys []string) error {
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	var group sync.WaitGroup
	failures := make([]error, len(keys))
	for i, key := range keys {
		f := a.objects.get(key)
		if f.live == nil {
			continue
		}
		group.Go(func() {
			own := a.withSecretsOf(waiting, a.content[key])
			live, err := f.Await(own, f.live, readiness.Goal{Ready: true})
			f.live = live
			member := a.members.get(key)
			member.Finished = manifests.DeletesItself(live) && err == nil
			a.members.set(key, member)
			if stoppedByAnother := waiting.Err() != nil && ctx.Err() == nil; err == nil || stoppedByAnother {
				return
			}
			failures[i] = about(own, key, err)
			if !errors.Is(err, shared.ErrTimeout) {
				stop()
			}
		})
	}
	group.Wait()
	return joined(failures)
}
