package access_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

const policyType = "rancher2_audit_policy"

func TestAnAuditPolicyThatIsRefusedAtPlan(t *testing.T) {
	t.Parallel()
	p, _ := acctest.Configure(t, nil, nil)
	for want, config := range map[string]values{
		"regular expression":       {"filter": values{"action": "allow", "request_uri": "(unclosed"}},
		"JSONPath":                 {"redaction": values{"paths": []string{"password"}}},
		"allow":                    {"filter": values{"action": "permit", "request_uri": ".*"}},
		"ignores log_request_body": {"level": 1, "log_request_body": true},
	} {
		acctest.Contains(t, p.Resource(policyType).Validate(acctest.With(config, "name", "a")).Errors(), want)
	}
}

func TestAnAuditPolicyThatRancherDoesNotApply(t *testing.T) {
	t.Parallel()
	config := values{"name": "a", "log_request_body": true}
	acctest.OnVirtualClock(t, standin.Options{NoAuditLog: true}, func(t *testing.T, r *acctest.Rancher) {
		policy := r.Provider().Resource(policyType)
		acctest.Contains(t, policy.Apply(config).Warnings(), "auditLog.enabled")
		policy.Converged(config)

		// v1 answers alike for a type that it lacks and for one that the user has no right on.
		_, account := r.NewUser("user-base")
		acctest.Contains(t, r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider().Resource(policyType).TryApply(values{"name": "b"}).Errors(), "Rancher 2.12 or later")
	})
}

func TestAnAuditPolicyWithNoVerbosityGetsSome(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	const key = "local/auditlog.cattle.io.auditpolicy/a"
	r.PutAt(key, values{"metadata": values{}, "spec": values{"enabled": true}})
	policy := r.Provider().Import(policyType, "a")
	policy.Converged(values{"name": "a"})
	said := policy.Apply(values{"name": "a", "log_response_body": true})
	acctest.Equal(t, "the warnings", said.Warnings(), "")
	acctest.Equal(t, "the verbosity", values(r.Objects()[key]).Get("spec.verbosity"), values{"level": 0, "response": values{"body": true}})
}
