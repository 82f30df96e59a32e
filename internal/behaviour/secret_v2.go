package behaviour

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
)

// SecretV2 is that of rancher2_secret_v2.
func SecretV2() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store:  func(call *lifecycle.Call) shared.Store { return call.Clients.Secrets(call.Values.String("cluster_id")) },
		Import: NamespacedImport(),
		Validate: func(config mapping.Values) mapping.Problems {
			if config["data"] == nil && config["data_wo"] == nil {
				return mapping.Problems{{Path: "data", Summary: "Missing data", Detail: "One of data and data_wo must be specified."}}
			}
			return NeedsVersion(config, "data_wo")
		},
		Plan:   replaceWhileImmutable("immutable", "data", "data_wo_version"),
		Encode: encodeWriteOnlyData,
		Decode: decodeSecret,
		Lookup: readIfPresent,
	}
}

// OnlyIssuedKeysDiffer reports whether a secret's data is as planned, but for what Kubernetes itself put there.
func OnlyIssuedKeysDiffer(prior, planned mapping.Values) bool {
	have := prior.StringMap("data")
	return mapping.Known(planned["data"]) && maps.Equal(have, shared.WithIssuedKeys(prior.String("type"), have, planned.StringMap("data")))
}

// encodeWriteOnlyData replaces the data when the state cannot say what it was.
func encodeWriteOnlyData(_ context.Context, call *lifecycle.Call, secret shared.Object) error {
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

func decodeSecret(ctx context.Context, call *lifecycle.Call, secret shared.Object, values mapping.Values) error {
	if call.Values.Int("data_wo_version") != 0 {
		values["data"] = map[string]any{}
	}
	if keys := secret.Strings("binaryKeys"); len(keys) > 0 && call.Op == lifecycle.OpLookup {
		shared.Warn(ctx, "Some values of a secret are not text",
			"Terraform can hold only UTF-8, so data of %q lacks these keys: %s.", call.ID(), strings.Join(keys, ", "))
	}
	return nil
}
