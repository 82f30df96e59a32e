package access

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// AuditPolicyStore is the store of the policies of Rancher's audit log.
type AuditPolicyStore struct{ shared.Collection }

// AuditPolicies returns the store of audit policies.
func AuditPolicies(c *shared.Clients) AuditPolicyStore {
	return AuditPolicyStore{c.Kubernetes("local", "auditlog.cattle.io.auditpolicies")}
}

func ExplainMissingAuditPolicies(err error) error {
	if rest.AsError(err).UnknownType() {
		return fmt.Errorf("audit policies need Rancher 2.12 or later, and a user with rights on auditpolicies.auditlog.cattle.io: %w", err)
	}
	return err
}

// Create implements Store.
func (s AuditPolicyStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	policy, err := s.Collection.Create(ctx, body)
	if err != nil {
		return policy, ExplainMissingAuditPolicies(err)
	}
	return s.awaitVerdict(ctx, policy)
}

// Update implements Store.
func (s AuditPolicyStore) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	policy, err := s.Collection.Update(ctx, id, change)
	if err != nil {
		return policy, ExplainMissingAuditPolicies(err)
	}
	return s.awaitVerdict(ctx, policy)
}

// awaitVerdict waits a little for an enabled policy to be active. Its controller runs only while the audit log is on,
// and names no generation, so a refusal counts once it has outlasted the wait.
func (s AuditPolicyStore) awaitVerdict(ctx context.Context, policy wire.Object) (wire.Object, error) {
	policy, err := s.AwaitReady(rest.WithWaitTimeout(ctx, min(rest.CacheLag, s.Clients.WaitTimeout(ctx))), policy, func(o wire.Object) (bool, error) {
		return !o.Bool("spec.enabled") || o.Holds("Active"), nil
	})
	switch active := policy.Condition("Active"); {
	case !errors.Is(err, shared.ErrTimeout):
		return policy, err
	case active.String("reason") == "PolicyIsInvalid":
		return policy, fmt.Errorf("it is stored, and Rancher does not apply it: %s", active.String("message"))
	}
	shared.Warn(ctx, "The audit policy is not active", "Rancher has stored %q and has not taken it up, as when its audit log is off. "+
		"Set auditLog.enabled = true in Rancher's chart.", s.ID(policy))
	return policy, nil
}
