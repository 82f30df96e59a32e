package shared

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-rancher2/shared/rest"
)

// AuditPolicies is the store of the policies of Rancher's audit log.
type AuditPolicies struct{ Collection }

// AuditPolicies returns the store of audit policies.
func (c *Clients) AuditPolicies() AuditPolicies {
	return AuditPolicies{c.Kubernetes("local", "auditlog.cattle.io.auditpolicies")}
}

func needsAuditPolicies(err error) error {
	if AsError(err).UnknownType() {
		return fmt.Errorf("audit policies need Rancher 2.12 or later, and a user with rights on auditpolicies.auditlog.cattle.io: %w", err)
	}
	return err
}

// Create implements Store.
func (s AuditPolicies) Create(ctx context.Context, body Object) (Object, error) {
	policy, err := s.Collection.Create(ctx, body)
	if err != nil {
		return policy, needsAuditPolicies(err)
	}
	return s.awaitVerdict(ctx, policy)
}

// Update implements Store.
func (s AuditPolicies) Update(ctx context.Context, id string, change func(Object) error) (Object, error) {
	policy, err := s.Collection.Update(ctx, id, change)
	if err != nil {
		return policy, needsAuditPolicies(err)
	}
	return s.awaitVerdict(ctx, policy)
}

// awaitVerdict waits a little for an enabled policy to be active. Its controller runs only while the audit log is on,
// and names no generation, so a refusal counts once it has outlasted the wait.
func (s AuditPolicies) awaitVerdict(ctx context.Context, policy Object) (Object, error) {
	policy, err := s.await(WithPatience(ctx, min(rest.CacheLag, s.clients.patience(ctx))), policy, func(o Object) (bool, error) {
		return !o.Bool("spec.enabled") || o.Holds("Active"), nil
	})
	switch active := policy.Condition("Active"); {
	case !errors.Is(err, ErrTimeout):
		return policy, err
	case active.String("reason") == "PolicyIsInvalid":
		return policy, fmt.Errorf("it is stored, and Rancher does not apply it: %s", active.String("message"))
	}
	Warn(ctx, "The audit policy is not active", "Rancher has stored %q and has not taken it up, as when its audit log is off. "+
		"Set auditLog.enabled = true in Rancher's chart.", s.ID(policy))
	return policy, nil
}
