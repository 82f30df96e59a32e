package behaviour

import (
	"context"
	"maps"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
)

// SecretV2 returns the behaviour of rancher2_secret_v2.
func SecretV2() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store: func(call *lifecycle.Call) shared.Store {
			return workloads.Secrets(call.Clients, call.Values.String("cluster_id"))
		},
		Import: NamespacedImport(),
		Plan:   replaceWhileImmutable("immutable", "data"),
		Decode: decodeSecret,
		Lookup: readIfPresent,
	}
}

// OnlyIssuedKeysDiffer reports whether a secret's data is as planned, apart from the keys that Kubernetes itself added.
func OnlyIssuedKeysDiffer(prior, planned mapping.Values) bool {
	have := prior.StringMap("data")
	return mapping.Known(planned["data"]) &&
		maps.Equal(have, workloads.WithIssuedKeys(prior.String("type"), have, planned.StringMap("data")))
}

func decodeSecret(ctx context.Context, call *lifecycle.Call, secret wire.Object, _ mapping.Values) error {
	if keys := secret.Strings("binaryKeys"); len(keys) > 0 && call.Op == lifecycle.OpLookup {
		shared.Warn(ctx, "Some values of a secret are not text",
			"Terraform can hold only UTF-8 text, so the attribute data of %q lacks these keys: %s. "+
				"The secret itself still holds them: read them with kubectl if you need them.",
			call.ID(), strings.Join(keys, ", "))
	}
	return nil
}
