// Package sets applies a file of Kubernetes objects as one unit: in stages, with an inventory, and with pruning.
//
// Each object carries the set's name in the label manifests.SetLabel. The inventory says which objects to look at,
// and the label says whether they are still the set's: nothing without the label is ever deleted.
package sets

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	// parallelRequests keeps a Rancher that is 50 ms away busy. Twice as many were no faster.
	parallelRequests = 32
	// mostNamed is how many objects a message names.
	mostNamed = 10
	// released stands in the label of an object that a failed create has left for the next create.
	released = "released"
)

// Set is one rancher2_manifest_set, with its arguments.
type Set struct {
	Clients       *shared.Clients
	Cluster, Name string
	Ignored       []IgnoreRule
	// WriteOnlyVersion is content_wo_version. Unless it is 0, no value of the content may be stored or shown.
	WriteOnlyVersion int

	WaitForReady, AdoptExisting, ForceDestroy bool
}

// NewName returns the name for a new set.
func NewName() string { return "set-" + shared.RandomMarker()[:12] }

// Inventory is what the state knows of a set's objects, by their keys.
type Inventory map[string]Member

// Member is one object of an inventory. All but Shown is kept in the private state, which can be lost.
// That costs a few requests, and at worst one needless update.
type Member struct {
	// Shown is the JSON that plans show: see show.go.
	Shown string `json:"-"`

	// Plural and ClusterWide save the discovery.
	Plural      string `json:"plural,omitempty"`
	ClusterWide bool   `json:"clusterWide,omitempty"`
	UID         string `json:"uid,omitempty"`
	// Respelt is manifests.Drift.Respelt.
	Respelt wire.Object `json:"respelt,omitempty"`
	// Secrets has the digest of each value of a Secret. Write-only content has none.
	Secrets map[string]string `json:"secrets,omitempty"`
	// Owned is the manifests.OwnershipDigest of an object from write-only content.
	Owned string `json:"owned,omitempty"`
	// Finished marks a Job that deletes itself, and that need not run again once it is gone.
	Finished bool `json:"finished,omitempty"`
}

func (m Member) shown() (object wire.Object) {
	_ = object.UnmarshalJSON([]byte(m.Shown)) // The provider wrote it.
	return object
}

// object returns the client for a manifest, or for what is shown of one.
func (s Set) object(manifest wire.Object) *manifests.Manifest {
	m := manifests.New(s.Clients, manifests.IDOf(s.Cluster, manifest), manifest.String("apiVersion"))
	m.Ignored = s.ignoredIn(m.ID)
	return m
}

// hasLabel reports whether a live object is marked as this set's, which is what allows the set to delete it.
func (s Set) hasLabel(live wire.Object) bool {
	return manifests.SetOf(live) == s.Name || manifests.SetOf(live) == released
}

// holds reports whether a live object is the member. An object whose label was removed is, until it is replaced.
func (s Set) holds(member Member, live wire.Object) bool {
	isSame := member.UID != "" && live.String("metadata.uid") == member.UID
	return s.hasLabel(live) || isSame && manifests.SetOf(live) == ""
}

// withSecretsOf returns a context whose errors and logs show no secret value of a manifest.
func (s Set) withSecretsOf(ctx context.Context, manifest wire.Object) context.Context {
	var secrets []string
	if s.WriteOnlyVersion != 0 {
		names := leavesOf(manifests.IdentityOf(manifest))
		secrets = slices.DeleteFunc(leavesOf(manifest), func(leaf string) bool { return slices.Contains(names, leaf) })
	} else if manifests.IsSecret(manifest) {
		secrets = leavesOf(manifest["data"])
	}
	return rest.WithOnlySecrets(ctx, secrets...)
}

// leavesOf returns the strings and the numbers in a value.
func leavesOf(value any) (leaves []string) {
	for _, inner := range slices.Concat(wire.AsList(value), slices.Collect(maps.Values(wire.AsObject(value)))) {
		leaves = append(leaves, leavesOf(inner)...)
	}
	if _, isBool := value.(bool); !isBool && wire.AsString(value) != "" {
		leaves = append(leaves, wire.AsString(value))
	}
	return leaves
}

// about names the object in an error, and blanks the secrets of ctx. The error may be nil.
func about(ctx context.Context, key string, err error) error {
	if err == nil {
		return nil
	}
	return manifests.Reworded(err, key+": "+rest.Redact(ctx, err.Error()))
}

// inParallel does some work for each item. After a failure it starts no more, and lets the rest finish.
func inParallel[T any](items []T, work func(T) error) error { return joined(failuresOf(items, work)) }

// failuresOf is inParallel with each failure apart, in the items' order. Items start in that order too,
// so the first failure does not depend on timing.
func failuresOf[T any](items []T, work func(T) error) []error {
	var group errgroup.Group
	var failed atomic.Bool
	failures := make([]error, len(items))
	group.SetLimit(parallelRequests)
	for i, item := range items {
		if failed.Load() {
			break
		}
		group.Go(func() error {
			if failures[i] = work(item); failures[i] != nil {
				failed.Store(true)
			}
			return nil
		})
	}
	_ = group.Wait() // The failures are collected above.
	return failures
}

// joined returns one error with a paragraph for each of the first few failures, or nil.
func joined(failures []error) error {
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil })
	if len(failures) == 0 {
		return nil
	}
	var texts []string
	for _, failure := range failures {
		texts = append(texts, failure.Error())
	}
	return manifests.Reworded(errors.Join(failures...), abridged(texts, "\n\n"))
}

// abridged joins the first few texts, and counts the rest.
func abridged(texts []string, separator string) string {
	if len(texts) > mostNamed {
		texts = append(slices.Clone(texts[:mostNamed]), fmt.Sprintf("and %d more", len(texts)-mostNamed))
	}
	return strings.Join(texts, separator)
}

func keysOf[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// guarded is a map that parallel work fills.
type guarded[V any] struct {
	mu     sync.Mutex
	values map[string]V
}

func (g *guarded[V]) set(key string, value V) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.values == nil {
		g.values = map[string]V{}
	}
	g.values[key] = value
}

func (g *guarded[V]) get(key string) V {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.values[key]
}
