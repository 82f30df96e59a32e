package provisioning

import (
	"cmp"
	"context"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/shared/wire"
)

const (
	credentialSuffix = "credentialConfig"
	// oldGoogleDriver is what states and import ids from before Rancher 2.13 call the driver "google".
	oldGoogleDriver = "googlekubernetesengine"
)

func cloudCredential() resource.Definition {
	kinds := credentialKinds()
	driverOf := func(values mapping.Values) string {
		return cmp.Or(customDriver(values, customCredential),
			strings.TrimSuffix(kinds[clusterparts.Chosen(kinds, values)].Spec.Wire, credentialSuffix))
	}
	return resource.Definition{
		Name: "rancher2_cloud_credential",
		Description: "A credential with which Rancher reaches a cloud or an S3 store. " +
			"Creating one activates its node driver. Give exactly one block. Changing to another block replaces the " +
			"credential. Rancher never returns the secrets, so an import leaves them to the next apply.",
		Timeouts: lifecycle.Minutes(10),
		Fields: fields.WithMetadata(kinds.With(fields.Object{
			"name":        fields.String("Name of the credential.").Required(),
			"description": fields.String("What the credential is for."),
			"driver":      fields.String("Driver that the credential is for, such as `amazonec2`.").ReadOnly().Local(),
		})),
		Behaviour: lifecycle.Behaviour{
			Store: func(call *lifecycle.Call) shared.Store {
				store := provisioning.CloudCredentials(call.Clients, driverOf(call.Values))
				store.Notes = call.Notes
				return store
			},
			Import: &lifecycle.Import{
				Form: "cattle-global-data:<name>, which may end in .<driver>", Parse: parseCredentialID,
			},
			Validate: validateDriver(kinds, customCredential),
			Encode:   encodeCredential,
			Plan: func(ctx context.Context, plan *lifecycle.Plan) error {
				clusterparts.ReplaceOnSwap(kinds, plan)
				return refuseShownSecrets(ctx, plan, customCredential, provisioning.CredentialSchema)
			},
			Decode: func(
				ctx context.Context, call *lifecycle.Call, credential wire.Object, values mapping.Values,
			) error {
				if err := decodeCustomCredential(ctx, call, credential, values, kinds); err != nil {
					return err
				}
				if driver := driverOf(values); driver != "google" || values.String("driver") != oldGoogleDriver {
					values["driver"] = driver
				}
				return nil
			},
		},
	}
}

// encodeCredential leaves unchanged secrets out of a write. Rancher keeps what it is not sent,
// and refuses a Harvester token that it has already.
func encodeCredential(ctx context.Context, call *lifecycle.Call, credential wire.Object) error {
	call.Fields.OmitUnchangedSecrets(credential, call.Prior, call.Planned)
	driver := customDriver(call.Planned, customCredential)
	if driver == "" {
		return nil
	}
	if call.Op == lifecycle.OpCreate {
		if err := provisioning.ActivateNodeDriver(ctx, call.Clients, driver); err != nil {
			return err
		}
	}
	known, err := provisioning.CredentialFields(ctx, call.Clients, driver)
	if err != nil {
		return err
	}
	config := credential.Object(driver + credentialSuffix).Clone()
	credential[driver+credentialSuffix] = config
	return writeCustom(known, config, call.Prior.Object(customCredential+".0"),
		call.Planned.Object(customCredential+".0"))
}

func decodeCustomCredential(
	ctx context.Context, call *lifecycle.Call, credential wire.Object, values mapping.Values, kinds fields.Object,
) error {
	if driver := customDriver(values, customCredential); driver != "" {
		block := values.Object(customCredential + ".0")
		for name := range kinds {
			values[name] = []any{}
		}
		values[customCredential] = readCustom(credential.Object(driver+credentialSuffix), block, true)
		return nil
	}
	if call.Op == lifecycle.OpLookup || clusterparts.Chosen(kinds, values) != "" {
		return nil
	}
	// This is the import of a credential whose driver has no block of its own.
	for key := range credential {
		if driver, isConfig := strings.CutSuffix(key, credentialSuffix); isConfig && credential.Object(key) != nil {
			known, err := provisioning.CredentialFields(ctx, call.Clients, driver)
			values[customCredential] = importCustom(driver, known, credential.Object(key))
			return err
		}
	}
	return nil
}

func parseCredentialID(importID string) (string, mapping.Values, bool) {
	id, driver, _ := strings.Cut(importID, ".")
	namespace, name, _ := strings.Cut(id, ":")
	return id, mapping.Values{"driver": driver}, namespace != "" && name != ""
}

func cloudCredentialLookup() resource.Lookup {
	return resource.Lookup{
		Of: cloudCredential(), Description: "Finds a cloud credential's id by its name.",
		Required: []string{"name"}, Omit: append(credentialKinds().Names(), "description", "driver"),
	}
}
