package workloads

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func secret() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_secret_v2",
		Description: "A Kubernetes secret in any cluster that Rancher manages.",
		Timeouts:    lifecycle.Minutes(10),
		Behaviour:   behaviour.SecretV2(),
		Fields: namespacedData("secret").With(fields.Object{
			"data": fields.Map("Values of the secret, as plain text. A value in the cluster that is not UTF-8 is " +
				"left out of the state, and is kept. The values that Kubernetes adds to a service account's token " +
				"are no change. While `immutable` is true, changing it replaces the resource.").
				Required().Sensitive().KeepWhen(behaviour.OnlyIssuedKeysDiffer),
			"type": fields.String("Kubernetes type of the secret, such as `kubernetes.io/tls`.").Default("Opaque").
				ForceNew().Wire("_type"),
		}),
	}
}

func secretLookup() resource.Lookup {
	l := lookup(secret(), "secret")
	l.Fields = fields.Object{
		"data": fields.Map("Values of the secret that are UTF-8 text.").ReadOnly().Sensitive(),
	}
	return l
}
