package workloads

import (
	"context"
	"strings"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func secret() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_secret_v2",
		Description: "A Kubernetes secret in any cluster that Rancher manages.",
		Timeouts:    resource.Minutes(10),
		Fields: namespacedData("secret").With(fields.Object{
			"data": fields.Map("Values of the secret, as plain text. One in the cluster that is not UTF-8 is left out of the state, and left as it is. " +
				"Those that Kubernetes adds to a service account's token are no change.").
				Required().Sensitive().ForceNewWhile("immutable").KeepWhen(shared.OnlyIssuedKeysDiffer),
			"type": fields.String("Kubernetes type of the secret, such as `kubernetes.io/tls`.").Default("Opaque").ForceNew().Wire("_type"),
		}),
		Store: func(clients *shared.Clients, values fields.Values) shared.Store {
			return clients.Secrets(values.String("cluster_id"))
		},
		Import: namespacedImport(),
	}
}

func secretLookup() resource.Lookup {
	l := lookup(secret(), "secret")
	l.Fields = fields.Object{
		"data": fields.Map("Values of the secret that are UTF-8 text. They are not marked sensitive: wrap them in `sensitive()`.").ReadOnly(),
	}
	l.Of.Decode = func(ctx context.Context, call *resource.Call, object shared.Object, _ fields.Values) error {
		if keys := object.Strings("binaryKeys"); len(keys) > 0 {
			shared.Warn(ctx, "Some values of a secret are not text",
				"Terraform can hold only UTF-8, so data of %q lacks these keys: %s.", call.ID(), strings.Join(keys, ", "))
		}
		return nil
	}
	return l
}
