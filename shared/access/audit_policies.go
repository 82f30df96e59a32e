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
	col := c.Kubernetes("local", "auditlog.cattle.io.auditpolicies")
	col.ListedAs = shared.NativeResource("local", "auditlog.cattle.io/v1", "AuditPolicy")
	col.ListedAs.Plural = "auditpolicies"
	return AuditPolicyStore{col}
}

// ExplainMissingAuditPolicies says what audit policies need, if the error is that Rancher has no such type.
func ExplainMissingAuditPolicies(err error) error {
	if rest.AsError(err).UnknownType() {
		return fmt.Errorf("audit policies need Rancher 2.12 or later, and a user with rights on "+
			"auditpolicies.auditlog.cattle.io: %w", err)
	}
	return err
}

// Create implements Store.
func (s AuditPolicyStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	policy, err := s.Collection.Create(ctx, body)
	if err != nil {
		return policy, ExplainMissingAuditPolicies(err)
	}
	return s.awaitActive(ctx, policy)
}

// Update implements Store.
func (s AuditPolicyStore) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	policy, err := s.Collection.Update(ctx, id, change)
	if err != nil {
		return policy, ExplainMissingAuditPolicies(err)
	}
	return s.awaitActive(ctx, policy)
}

// awaitActive waits a little for an enabled policy to become active. The policy's controller runs only while the audit
// log is on, and its conditions name no generation. So a refusal counts only once it has outlasted the wait.
func (s AuditPolicyStore) awaitActive(ctx context.Context, policy wire.Object) (wire.Object, error) {
	briefly := rest.WithWaitTimeout(ctx, min(rest.CacheLag, s.Clients.WaitTimeout(ctx)))
	policy, err := s.AwaitReady(briefly, policy, func(o wire.Object) (bool, error) {
		return !o.Bool("spec.enabled") || o.Holds("Active"), nil
	})
	active := policy.Condition("Active")
	switch {
	case !errors.Is(err, shared.ErrTimeout):
		return policy, err
	case active.String("reason") == "PolicyIsInvalid":
		return policy, fmt.Errorf("the policy is stored, but Rancher does not apply it until it is corrected. "+
			"Correct the policy and apply again. Rancher says: %s",
			active.String("message"))
	}
	shared.Warn(ctx, "The audit policy is not active",
		"Rancher has stored %q but has not activated it, which happens when its audit log is off. "+
			"Set auditLog.enabled = true in Rancher's chart.", s.ID(policy))
	return policy, nil
}
