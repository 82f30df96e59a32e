package access

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// RoleStore holds global roles or role templates, some of which are built in.
type RoleStore struct{ shared.Collection }

// GlobalRoles is the store of roles that apply to all of Rancher.
func GlobalRoles(c *shared.Clients) RoleStore {
	col := c.Management("globalRoles")
	col.ListedAs, col.HasDisplayName = shared.ManagementResource("globalroles"), true
	col.Patchable = true
	return RoleStore{col}
}

// RoleTemplates is the store of roles for a cluster or a project.
func RoleTemplates(c *shared.Clients) RoleStore {
	col := c.Management("roleTemplates")
	col.ListedAs, col.HasDisplayName = shared.ManagementResource("roletemplates"), true
	col.Patchable = true
	// A role that inherits from the template counts for a moment after its own deletion.
	col.Busy = func(e *rest.Error) bool {
		return strings.Contains(e.Message, "cannot be deleted") && (e.Refused(http.StatusConflict) || e.FromWebhook())
	}
	return RoleStore{col}
}

// Update fails when Rancher ignores a change, as it does for most of a built-in role.
func (s RoleStore) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	var before, wanted wire.Object
	role, err := s.Collection.Update(ctx, id, func(current wire.Object) error {
		before, wanted = current.Clone(), current
		return change(current)
	})
	for field := range wanted {
		if role.Bool("builtin") && !wire.SameJSON(before[field], wanted[field]) &&
			wire.SameJSON(before[field], role[field]) {
			return role, errors.New("the role is built in, so Rancher ignored a change: " +
				"only whether it is a default or is locked can change. " +
				"Make the rest of the configuration match the role, or define a role of your own")
		}
	}
	return role, err
}

// Delete leaves a built-in role where it is.
func (s RoleStore) Delete(ctx context.Context, id string) error {
	role, err := s.Get(ctx, id)
	switch {
	case errors.Is(err, shared.ErrGone), err == nil && role.Bool("builtin"):
		return nil
	case err != nil:
		return err
	}
	err = s.Collection.Delete(ctx, id)
	if errors.Is(err, shared.ErrTimeout) {
		return fmt.Errorf("%w%s", err, disconnectedClusters(ctx, s.Clients))
	}
	return err
}

// disconnectedClusters returns a sentence that names the clusters that may hold up a role's deletion, or "".
func disconnectedClusters(ctx context.Context, c *shared.Clients) string {
	ctx, cancel := context.WithTimeout(ctx, shared.AdviceTimeout)
	defer cancel()
	clusters, _ := c.ClusterRecords().ReadList(ctx, nil) // Without the list there is only less advice.
	var names []string
	for _, cluster := range clusters {
		if cluster.Condition("Connected").String("status") == "False" {
			names = append(names, fmt.Sprintf("%q (%s)", cluster.String("name"), cluster.String("id")))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return ". Rancher removes a role from every cluster first, and these are not connected: " +
		strings.Join(names, ", ")
}
