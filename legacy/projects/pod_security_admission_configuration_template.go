package projects

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func psaTemplate() resource.Definition {
	defaults := fields.Object{}
	for mode, effect := range map[string]string{
		"enforce": "is refused", "audit": "is noted in the audit log", "warn": "earns its author a warning",
	} {
		defaults[mode] = fields.String("Pod security standard below which a pod "+effect+".").
			OneOf("privileged", "baseline", "restricted").Default("privileged")
		defaults[mode+"_version"] = fields.String("Kubernetes version of the standard for `" + mode +
			"`, such as `v1.34`.").
			Default("latest").Check(check.StandardVersion).Wire(mode + "-version")
	}
	return resource.Definition{
		Name:        "rancher2_pod_security_admission_configuration_template",
		Description: "A Pod Security Admission configuration that clusters can take as their default.",
		Timeouts:    lifecycle.Minutes(10),
		Behaviour:   behaviour.PodSecurityAdmissionConfigurationTemplate(),
		Fields: fields.WithMetadata(fields.Object{
			"name": fields.String("Name of the template, which is also its id.").Required().ForceNew().
				Check(check.DNSSubdomain),
			"description": fields.String("What the template is for."),
			"defaults": fields.Block("Standards for the namespaces that have no pod security labels.", defaults).
				Required().Wire("configuration.defaults"),
			"exemptions": fields.Block("What is never checked.", fields.Object{
				"namespaces":      fields.List("Namespaces whose pods are exempt.").Check(check.DNSLabel),
				"runtime_classes": fields.List("Runtime classes whose pods are exempt.").Check(check.DNSSubdomain),
				"usernames":       fields.List("Users whose requests are exempt."),
			}).Wire("configuration.exemptions").Shared(),
		}),
	}
}

func psaTemplateLookup() resource.Lookup {
	return resource.Lookup{
		Of:          psaTemplate(),
		Description: "Reads a Pod Security Admission template, such as the built-in `rancher-restricted`.",
		Required:    []string{"name"},
		Fields: fields.Object{
			"labels": fields.Map("Labels of the template. Setting them has no effect. " +
				"When omitted, they are read all the same.").Computed(),
			"annotations": fields.Map("Annotations of the template. Setting them has no effect. " +
				"When omitted, they are read all the same.").Computed(),
		},
	}
}
