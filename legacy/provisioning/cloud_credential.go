package provisioning

import (
	"cmp"
	"context"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/shared"
)

const (
	credentialSuffix = "credentialConfig"
	// oldGoogleDriver is what states and import ids from before Rancher 2.13 call the driver "google".
	oldGoogleDriver = "googlekubernetesengine"
)

func cloudCredential() resource.Definition {
	kinds := credentialKinds()
	driverOf := func(values fields.Values) string {
		return cmp.Or(customDriver(values, customCredential), strings.TrimSuffix(kinds[clusterparts.Chosen(kinds, values)].Spec().Wire, credentialSuffix))
	}
	return resource.Definition{
		Name: "rancher2_cloud_credential",
		Description: "A credential with which Rancher reaches a cloud or an S3 store. Creating one activates its node driver. " +
			"Give exactly one block; changing to another replaces the credential. Rancher never returns the secrets, so an import leaves them to the next apply.",
		Timeouts: resource.Minutes(10),
		Store: func(clients *shared.Clients, values fields.Values) shared.Store {
			return clients.CloudCredentials(driverOf(values))
		},
		Import: &resource.Import{Form: "cattle-global-data:<name>, which may end in .<driver>", Parse: parseCredentialID},
		Fields: fields.WithMetadata(kinds.With(fields.Object{
			"name":        fields.String("Name of the credential.").Required(),
			"description": fields.String("What the credential is for."),
			"driver":      fields.String("Driver that the credential is for, such as `amazonec2`.").ReadOnly().Local(),
		})),
		Validate: validateDriver(kinds, customCredential),
		Encode:   encodeCustomCredential,
		Plan:     clusterparts.ReplaceOnSwap(kinds),
		Decode: func(ctx context.Context, call *resource.Call, credential shared.Object, values fields.Values) error {
			if err := decodeCustomCredential(ctx, call, credential, values, kinds); err != nil {
				return err
			}
			if driver := driverOf(values); driver != "google" || values.String("driver") != oldGoogleDriver {
				values["driver"] = driver
			}
			return nil
		},
	}
}

func encodeCustomCredential(ctx context.Context, call *resource.Call, credential shared.Object) error {
	driver := customDriver(call.Planned, customCredential)
	if driver == "" {
		return nil
	}
	if call.Op == resource.OpCreate {
		if err := call.Clients.ActivateNodeDriver(ctx, driver); err != nil {
			return err
		}
	}
	known, err := call.Clients.CredentialFields(ctx, driver)
	if err != nil {
		return err
	}
	config := credential.Object(driver + credentialSuffix).Clone()
	credential[driver+credentialSuffix] = config
	return writeCustom(ctx, known, config, call.Prior.Object(customCredential+".0"), call.Planned.Object(customCredential+".0"))
}

func decodeCustomCredential(ctx context.Context, call *resource.Call, credential shared.Object, values fields.Values, kinds fields.Object) error {
	if driver := customDriver(values, customCredential); driver != "" {
		block := values.Object(customCredential + ".0")
		for name := range kinds {
			values[name] = []any{}
		}
		values[customCredential] = readCustom(credential.Object(driver+credentialSuffix), block, true)
		return nil
	}
	if call.Op == resource.OpLookup || clusterparts.Chosen(kinds, values) != "" {
		return nil
	}
	// An import of another driver's credential.
	for key := range credential {
		if driver, isConfig := strings.CutSuffix(key, credentialSuffix); isConfig && credential.Object(key) != nil {
			known, err := call.Clients.CredentialFields(ctx, driver)
			values[customCredential] = importCustom(driver, known, credential.Object(key))
			return err
		}
	}
	return nil
}

func parseCredentialID(importID string) (string, fields.Values, bool) {
	id, driver, _ := strings.Cut(importID, ".")
	namespace, name, _ := strings.Cut(id, ":")
	return id, fields.Values{"driver": driver}, namespace != "" && name != ""
}

func cloudCredentialLookup() resource.Lookup {
	return resource.Lookup{
		Of: cloudCredential(), Description: "Finds a cloud credential's id by its name.",
		Required: []string{"name"}, Omit: append(credentialKinds().Names(), "description", "driver"),
	}
}

func credentialKinds() fields.Object {
	kind := func(driver, cloud string, settings fields.Object) fields.Field {
		return fields.Block("Credential for "+cloud+".", settings).Wire(driver + credentialSuffix).Always()
	}
	asText := fields.Codec{
		ToWire:   func(value any) (any, error) { return shared.AsString(value), nil },
		FromWire: func(wire any) any { return wire },
	}
	return clusterparts.Exclusive(fields.Object{
		customCredential: customBlock("Credential for"),
		"amazonec2_credential_config": kind("amazonec2", "Amazon EC2 and EKS", fields.Object{
			"access_key":     fields.String("Id of the access key.").Required().Sensitive(),
			"secret_key":     fields.String("Secret of the access key.").Required().Sensitive().Hidden(),
			"default_region": fields.String("Region that Rancher's UI offers first."),
		}),
		"azure_credential_config": kind("azure", "Azure and AKS", fields.Object{
			"client_id":       fields.String("Application id of the service principal.").Required().Sensitive(),
			"client_secret":   fields.String("Secret of the service principal.").Required().Sensitive().Hidden(),
			"subscription_id": fields.String("Subscription to work in.").Required().Sensitive(),
			"tenant_id":       fields.String("Tenant of the service principal.").Computed(),
			"environment":     fields.String("Azure cloud, such as `AzureChinaCloud`. When omitted, the current value is kept, which starts as `AzurePublicCloud`.").Computed(),
		}),
		"digitalocean_credential_config": kind("digitalocean", "DigitalOcean", fields.Object{
			"access_token": fields.String("Personal access token.").Required().Sensitive().Hidden(),
		}),
		"google_credential_config": kind("google", "Google Compute Engine and GKE", fields.Object{
			"auth_encoded_json": fields.String("Key file of a service account, as plain JSON.").Required().Sensitive().Hidden().Check(check.YAML).Equal(check.SameYAML),
		}),
		"harvester_credential_config": kind("harvester", "Harvester", fields.Object{
			"cluster_type":       fields.String("Whether this Rancher manages the Harvester cluster.").Required().OneOf("imported", "external"),
			"cluster_id":         fields.String("Id of an imported Harvester cluster.").Check(check.ClusterID),
			"kubeconfig_content": fields.String("Kubeconfig of the Harvester cluster.").Required().Sensitive().Hidden().Tidy(check.Dedent).Check(check.YAML).Equal(check.SameYAML),
		}),
		"linode_credential_config": kind("linode", "Linode", fields.Object{
			"token": fields.String("API token.").Required().Sensitive().Hidden(),
		}),
		"nutanix_credential_config": kind("nutanix", "Nutanix", fields.Object{
			"endpoint": fields.String("Host of Prism Central.").Required(),
			"port":     fields.String("Port of Prism Central.").Default("9440"),
			"username": fields.String("User to sign in as.").Required(),
			"password": fields.String("Password of that user.").Required().Sensitive().Hidden(),
		}),
		"openstack_credential_config": kind("openstack", "OpenStack", fields.Object{
			"password": fields.String("Password of the user that the machine config names.").Required().Sensitive().Hidden(),
		}),
		"s3_credential_config": kind("s3", "an S3 store of etcd snapshots", fields.Object{
			"access_key":              fields.String("Id of the access key.").Required().Sensitive(),
			"secret_key":              fields.String("Secret of the access key.").Required().Sensitive().Hidden(),
			"default_bucket":          fields.String("Bucket for a cluster that names none."),
			"default_endpoint":        fields.String("Endpoint for a cluster that names none."),
			"default_endpoint_ca":     fields.PEM("Certificate authority of that endpoint.").Sensitive().Wire("defaultEndpointCA"),
			"default_folder":          fields.String("Folder for a cluster that names none."),
			"default_region":          fields.String("Region for a cluster that names none."),
			"default_skip_ssl_verify": fields.Bool("Whether to accept any certificate from the endpoint.").Default(false).Wire("defaultSkipSSLVerify").Convert(asText),
		}),
		"vsphere_credential_config": kind("vmwarevsphere", "VMware vSphere", fields.Object{
			"vcenter":      fields.String("Host of the vCenter.").Required(),
			"vcenter_port": fields.String("Port of the vCenter.").Default("443"),
			"username":     fields.String("User to sign in as.").Required(),
			"password":     fields.String("Password of that user.").Required().Sensitive().Hidden(),
		}),
	})
}
