package sets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	// fewestListed is the number of objects of a kind from which a list saves requests.
	fewestListed = 2
	// listTimeout bounds the lists of a read. Whatever they have not brought by then is read singly.
	listTimeout = 10 * time.Second
)

// found is a member as it is in the cluster. Live is nil if it is gone, and err then says how that is known.
type found struct {
	*manifests.Manifest
	live wire.Object
	err  error
}

// read returns every member's live object, whoever it belongs to by now.
func (s Set) read(ctx context.Context, inventory Inventory) (map[string]*found, error) {
	all := map[string]*found{}
	for key, member := range inventory {
		m := s.object(member.shown())
		if m.Plural = member.Plural; member.ClusterWide {
			m.ID.Namespace = ""
		}
		all[key] = &found{Manifest: m}
	}
	s.readFromLists(ctx, all)
	unlisted := slices.DeleteFunc(keysOf(all), func(key string) bool { return all[key].live != nil })
	failures := failuresOf(unlisted, func(key string) error {
		f := all[key]
		if f.live, f.err = f.GetSingly(ctx); errors.Is(f.err, shared.ErrGone) {
			return nil
		}
		return about(ctx, key, f.err)
	})
	// Reads mostly fail for one cause, and how many of them were under way is chance.
	return all, cmp.Or(failures...)
}

// readFromLists fills in the objects that one list of each kind shows. A list only ever says "here it is".
// For anything else, and after any failure, the single read decides.
func (s Set) readFromLists(ctx context.Context, all map[string]*found) {
	byType := map[shared.KubernetesType][]*found{}
	for _, f := range all {
		if f.Plural != "" {
			byType[f.Type()] = append(byType[f.Type()], f)
		}
	}
	var groups [][]*found
	for _, group := range byType {
		if len(group) >= fewestListed {
			groups = append(groups, group)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	mayGet := s.rightToGet(ctx)
	_ = inParallel(groups, func(group []*found) error {
		s.readFromList(ctx, slices.DeleteFunc(group, func(f *found) bool { return !mayGet(f) }))
		return nil
	})
}

// rightToGet returns a check that asks Kubernetes once for the cluster and, if that is not enough, once per namespace.
func (s Set) rightToGet(ctx context.Context) func(*found) bool {
	type review = func(group, plural, name string) bool
	var mu sync.Mutex
	reviews := map[string]review{}
	return func(f *found) bool {
		mu.Lock()
		defer mu.Unlock()
		return slices.ContainsFunc([]string{"", f.ID.Namespace}, func(namespace string) bool {
			if reviews[namespace] == nil {
				reviews[namespace] = s.Clients.KubernetesAPI(s.Cluster).MayGet(ctx, namespace)
			}
			return reviews[namespace](f.ID.Group, f.Plural, f.ID.Name)
		})
	}
}

// readFromList lists the set's objects of one kind, in their namespace if they have only one.
func (s Set) readFromList(ctx context.Context, group []*found) {
	if len(group) < fewestListed {
		return
	}
	t, namespace := group[0].Type(), group[0].ID.Namespace
	byName := map[[2]string]*found{}
	for _, f := range group {
		byName[[2]string{f.ID.Namespace, f.ID.Name}] = f
		if f.ID.Namespace != namespace {
			namespace = ""
		}
	}
	items, _ := s.Clients.KubernetesAPI(s.Cluster).List(ctx, t, namespace, s.selector()) // The single reads report it.
	for _, item := range items {
		if f := byName[[2]string{item.String("metadata.namespace"), item.String("metadata.name")}]; f != nil {
			f.live = manifests.WithType(item, t)
		}
	}
}

func (s Set) selector() url.Values {
	return url.Values{"labelSelector": {manifests.SetLabel + "=" + s.Name}}
}

// Refresh returns the inventory as it is in the cluster, or shared.ErrGone if all of its objects are.
func (s Set) Refresh(ctx context.Context, prior Inventory) (Inventory, error) {
	ctx = rest.WithOnlySecrets(ctx)
	all, err := s.read(ctx, prior)
	if err != nil {
		return nil, err
	}
	now := Inventory{}
	for key, member := range prior {
		switch f := all[key]; {
		case f.live != nil && s.holds(member, f.live):
			member.Shown, member.Plural, member.ClusterWide = s.observed(member, f.live), f.Plural, f.ID.Namespace == ""
			now[key] = member
		case f.live == nil && member.Finished && deletedItself(f, prior, all):
			now[key] = member
		}
	}
	if len(now) == 0 && len(prior) > 0 {
		return nil, fmt.Errorf("%w: none of the set's objects is left", shared.ErrGone)
	}
	return now, nil
}

// deletedItself tells a finished Job that has cleaned up after itself from one that went with its
// cluster or its namespace. The second must run again, since what it made is gone too.
func deletedItself(job *found, inventory Inventory, all map[string]*found) bool {
	if !rest.AsError(job.err).NotFound() {
		return false
	}
	neighbours := 0
	for key, f := range all {
		if f.ID.Namespace == job.ID.Namespace && !inventory[key].Finished {
			if f.live != nil {
				return true
			}
			neighbours++
		}
	}
	return neighbours == 0
}

// Import finds a set's objects by their label. Their entries have no values, since the content may be write-only.
func (s Set) Import(ctx context.Context) (Inventory, error) {
	types, err := s.deletableTypes(ctx)
	if err != nil {
		return nil, err
	}
	var members guarded[Member]
	err = inParallel(types, func(t shared.KubernetesType) error {
		items, err := s.Clients.KubernetesAPI(s.Cluster).List(ctx, t, "", s.selector())
		if shared.IsRefusedOrMissing(err) {
			// The first apply still takes up each object of the content that has the label.
			return nil
		}
		for _, item := range items {
			// Controllers copy labels, as from a Service to its Endpoints.
			if live := manifests.WithType(item, t); manifests.OwnFields(live) != nil {
				members.set(KeyOf(live), Member{
					Shown: remarked(live, imported), Plural: t.Plural, ClusterWide: !t.Namespaced,
					UID: live.String("metadata.uid"),
				})
			}
		}
		return err
	})
	if err == nil && len(members.values) == 0 {
		err = fmt.Errorf("this user can list no object with the label %s=%s in cluster %q. "+
			"To take over objects that no set has applied, set adopt_existing = true and import nothing",
			manifests.SetLabel, s.Name, s.Cluster)
	}
	return members.values, err
}
