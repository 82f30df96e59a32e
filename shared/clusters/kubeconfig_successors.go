package clusters

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
)

// A refresh that finds a dead token in a kubeconfig mints a successor, which Terraform stores only if that plan is
// applied. Each successor's description names the dead token, which only one resource held. That is how the
// successors from plans that were never applied are found and revoked.

var successorForm = regexp.MustCompile(` \(succeeds [^)]+\)`)

func successorMark(token string) string {
	if token == "" {
		return ""
	}
	return fmt.Sprintf(" (succeeds %s)", identity.TokenID(token))
}

func markOf(token wire.Object) string { return successorForm.FindString(token.String("description")) }

// successorIndex holds the caller's successor tokens. Rancher can only list all of a user's tokens, so a destroy of
// many clusters lists them once. Meanwhile the lock on the state keeps other runs from minting successors for it.
type successorIndex struct {
	mu sync.Mutex
	// byMark gives the tokens with a mark by their ids, and marks gives the mark of each id.
	byMark map[string]map[string]wire.Object
	marks  map[string]string
}

// successors returns the run's index, which it fills on first use.
func (s ClusterStore) successors(ctx context.Context) (*successorIndex, error) {
	return shared.Once(ctx, s.Clients, "kubeconfig successors", func() (*successorIndex, error) {
		index := &successorIndex{byMark: map[string]map[string]wire.Object{}, marks: map[string]string{}}
		return index, s.loadSuccessors(ctx, index)
	})
}

// loadSuccessors adds the successors as they are now to an index.
func (s ClusterStore) loadSuccessors(ctx context.Context, index *successorIndex) error {
	tokens, err := shared.Coalesce(ctx, s.Clients, "own tokens", func() ([]wire.Object, error) {
		return identity.Tokens(s.Clients).List(ctx, nil)
	})
	// A provider whose token is scoped to a cluster may list no tokens.
	if err != nil && !unauthorized(err) {
		return fmt.Errorf("listing the kubeconfig tokens of plans that were not applied: %w", err)
	}
	for _, token := range tokens {
		index.add(token)
	}
	return nil
}

func (index *successorIndex) add(token wire.Object) {
	id, mark := token.String("id"), markOf(token)
	if mark == "" {
		return
	}
	index.mu.Lock()
	defer index.mu.Unlock()
	if index.byMark[mark] == nil {
		index.byMark[mark] = map[string]wire.Object{}
	}
	index.byMark[mark][id], index.marks[id] = token, mark
}

func (index *successorIndex) remove(token wire.Object) {
	index.mu.Lock()
	defer index.mu.Unlock()
	delete(index.byMark[markOf(token)], token.String("id"))
}

// with returns the tokens that have a mark, the oldest first.
func (index *successorIndex) with(mark string) []wire.Object {
	index.mu.Lock()
	defer index.mu.Unlock()
	return slices.SortedFunc(maps.Values(index.byMark[mark]), func(a, b wire.Object) int {
		return cmp.Or(cmp.Compare(a.String("created"), b.String("created")),
			cmp.Compare(b.String("id"), a.String("id")))
	})
}

func (index *successorIndex) markOfID(id string) string {
	index.mu.Lock()
	defer index.mu.Unlock()
	return index.marks[id]
}

// TidySuccessors revokes what earlier plans minted in place of a dead kubeconfig. For 72 hours it spares the tokens
// that a saved plan is likely to hold: the newest, and those that have been used.
func (s ClusterStore) TidySuccessors(ctx context.Context, dead string) error {
	mark := successorMark(ParseKubeconfig(dead).Token())
	if mark == "" {
		return nil
	}
	index, err := s.successors(ctx)
	if err == nil {
		// Whether a token has been used must be known as of now.
		err = s.loadSuccessors(ctx, index)
	}
	if err != nil {
		return err
	}
	tokens := index.with(mark)
	for i, token := range tokens {
		created, _ := time.Parse(time.RFC3339, token.String("created"))
		recent := s.Clients.Now().Sub(created) < unattendedTTL
		mayBeHeld := i == len(tokens)-1 || token.String("lastUsedAt") != ""
		if !recent || !mayBeHeld {
			err = errors.Join(err, s.revokeSuccessor(ctx, index, token))
		}
	}
	return err
}

// RevokeRivals revokes the tokens that other plans minted in place of the same dead token as a stored kubeconfig's,
// or in place of the stored one. Those plans can no longer be applied.
func (s ClusterStore) RevokeRivals(ctx context.Context, stored string) error {
	token := ParseKubeconfig(stored).Token()
	if token == "" {
		return nil
	}
	index, err := s.successors(ctx)
	if err != nil {
		return err
	}
	id := identity.TokenID(token)
	for _, rival := range slices.Concat(index.with(successorMark(token)), index.with(index.markOfID(id))) {
		if rival.String("id") != id {
			err = errors.Join(err, s.revokeSuccessor(ctx, index, rival))
		}
	}
	return err
}

func (s ClusterStore) revokeSuccessor(ctx context.Context, index *successorIndex, token wire.Object) error {
	id := token.String("id")
	if err := identity.Tokens(s.Clients).Delete(ctx, id); err != nil {
		return identity.StillLive(id, err)
	}
	index.remove(token)
	return nil
}

// noteSuccessor adds a token that this run has minted to the index.
func (s ClusterStore) noteSuccessor(ctx context.Context, token wire.Object) {
	if markOf(token) == "" {
		return
	}
	if index, err := s.successors(ctx); err == nil {
		index.add(token)
	}
}
