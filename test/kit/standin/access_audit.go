package standin

import (
	"cmp"
	"regexp"

	jsonpath "github.com/rancher/jsonpath/pkg"
)

const (
	auditPolicyKind     = "v1:auditlog.cattle.io.auditpolicy"
	auditPolicyResource = "auditpolicies.auditlog.cattle.io"
)

// auditPolicySpec is pkg/apis/auditlog.cattle.io/v1, in the notation of provisioningSpec.
func auditPolicySpec() map[string]string {
	return map[string]string{
		"": "enabled filters additionalRedactions verbosity", "filters": "action requestURI", "additionalRedactions": "headers paths",
		"verbosity": "level request response", "verbosity.request": "headers body", "verbosity.response": "headers body",
	}
}

func registerAuditPolicies(w *world) {
	w.add(auditPolicyKind, rules{
		validate: func(c *call, _, next object) *reply {
			keepFields(next, "spec", "status")
			pruneUnknown(auditPolicySpec(), "", next["spec"])
			switch name := text(next, "metadata", "name"); {
			case at(next, "spec", "enabled") == nil:
				return c.invalid(name, "spec.enabled: Required value")
			case at(next, "spec", "verbosity") != nil && at(next, "spec", "verbosity", "level") == nil:
				return c.invalid(name, "spec.verbosity.level: Required value")
			}
			return nil
		},
		// The webhook's pkg/resources/auditlog.cattle.io/v1/auditpolicy/validator.go.
		admit: func(_ *call, _, next object) *reply {
			if level := number(next, "spec", "verbosity", "level"); level < 0 || level > 3 {
				return denied(auditPolicyResource, "auditpolicy.spec.verbosity.level: Invalid value: %d: .spec.verbosity.level must be >= 0 or <= 3", level)
			}
			if fault := auditPolicyFault(child(next, "spec")); fault != "" {
				return denied(auditPolicyResource, "auditpolicy.spec: Invalid value: %s", fault)
			}
			return nil
		},
		created: func(c *call, r *record) { c.activatePolicy(r) },
		updated: func(c *call, r *record, _ object) { c.activatePolicy(r) },
	})
}

func auditPolicyFault(spec object) string {
	var faults []error
	compile := func(pattern string) {
		_, err := regexp.Compile(pattern)
		faults = append(faults, err)
	}
	for _, filter := range children(spec, "filters") {
		if action := text(filter, "action"); action != "allow" && action != "deny" {
			return "invalid filter action: '" + action + "'"
		}
		compile(text(filter, "requestURI"))
	}
	for _, redaction := range children(spec, "additionalRedactions") {
		for _, header := range texts(redaction, "headers") {
			compile(header)
		}
		for _, path := range texts(redaction, "paths") {
			_, err := jsonpath.Parse(path)
			faults = append(faults, err)
		}
	}
	if err := cmp.Or(faults...); err != nil {
		return err.Error()
	}
	return ""
}

// activatePolicy is pkg/controllers/auditlog/auditpolicy, which pkg/rancher/rancher.go starts only with the audit log.
func (w *world) activatePolicy(r *record) {
	if w.options.NoAuditLog {
		return
	}
	w.later(r, func() {
		status, reason, fault := "True", "PolicyIsActive", auditPolicyFault(child(r.obj, "spec"))
		switch {
		case !flag(r.obj, "spec", "enabled"):
			status, reason, fault = "False", "PolicyWasDisabled", ""
		case fault != "":
			status, reason = "False", "PolicyIsInvalid"
		}
		condition := setCondition(ensure(r.obj, "status"), "Active", status, "")
		condition["reason"], condition["message"] = reason, fault
	})
}
