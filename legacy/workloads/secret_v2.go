package workloads

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-rancher2/internal/check"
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
			"data": fields.Map("Values of the secret, as plain text. One in the cluster that is not UTF-8 is left out of the state, and left as it is. "+
				"Those that Kubernetes adds to a service account's token are no change. A secret needs this or `data_wo`.").
				Required().AtLeastOneOf("data", "data_wo").Sensitive().ForceNewWhile("immutable").KeepWhen(shared.OnlyIssuedKeysDiffer),
			"type": fields.String("Kubernetes type of the secret, such as `kubernetes.io/tls`.").Default("Opaque").ForceNew().Wire("_type"),
		}).WithWriteOnly("data", fields.String("Values of the secret as a JSON object, such as `jsonencode({ password = var.password })`, in place of `data`. "+
			"They are sent when the secret is created and when `data_wo_version` changes, and a change made to them elsewhere is not noticed.").
			Check(check.StringMap).NeedsVersion()),
		Encode: encodeWriteOnlyData,
		Decode: func(_ context.Context, call *resource.Call, _ shared.Object, values fields.Values) error {
			if call.Values.Int("data_wo_version") != 0 {
				values["data"] = map[string]any{}
			}
			return nil
		},
		Store: func(clients *shared.Clients, values fields.Values) shared.Store {
			return clients.Secrets(values.String("cluster_id"))
		},
		Import: namespacedImport(),
	}
}

// encodeWriteOnlyData replaces the data when the state cannot say what it was.
func encodeWriteOnlyData(_ context.Context, call *resource.Call, secret shared.Object) error {
	switch {
	case !call.Changed("data_wo_version"):
	case call.Planned["data_wo"] == nil:
		secret.Set("data", call.Planned.StringMap("data"))
	default:
		data, err := check.ParseStringMap(call.Planned.String("data_wo"))
		if err != nil {
			return fmt.Errorf("data_wo %w", err)
		}
		secret.Set("data", data)
	}
	return nil
}

func secretLookup() resource.Lookup {
	l := lookup(secret(), "secret")
	l.Fields = fields.Object{
		"data": fields.Map("Values of the secret that are UTF-8 text.").ReadOnly().Sensitive(),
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
