package provisioning

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

func credentialKinds() fields.Object {
	kind := func(driver, cloud string, settings fields.Object) fields.Field {
		return fields.Block("Credential for "+cloud+".", settings).Wire(driver + credentialSuffix).Always()
	}
	asText := mapping.Form{
		ToWire:   func(value any) (any, error) { return wire.AsString(value), nil },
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
			"environment": fields.String("Azure cloud, such as `AzureChinaCloud`.").Clearable().
				ServerDefault("AzurePublicCloud"),
		}),
		"digitalocean_credential_config": kind("digitalocean", "DigitalOcean", fields.Object{
			"access_token": fields.String("Personal access token.").Required().Sensitive().Hidden(),
		}),
		"google_credential_config": kind("google", "Google Compute Engine and GKE", fields.Object{
			"auth_encoded_json": fields.String("Key file of a service account, as plain JSON.").Required().Sensitive().
				Hidden().Check(check.YAML).As(mapping.YAML()),
		}),
		"harvester_credential_config": kind("harvester", "Harvester", fields.Object{
			"cluster_type": fields.String("Whether this Rancher manages the Harvester cluster.").Required().
				OneOf("imported", "external"),
			"cluster_id": fields.String("Id of an imported Harvester cluster.").Check(check.ClusterID),
			"kubeconfig_content": fields.String("Kubeconfig of the Harvester cluster. " +
				"If it is the 72-hour `kube_config` of a data source, the credential gets a token of its own, which " +
				"lives as long as Rancher's setting `kubeconfig-default-token-ttl-minutes` says, and is revoked with " +
				"the credential.").Required().Sensitive().Hidden().Check(check.YAML).
				As(mapping.Form{Tidy: check.Dedent, Same: check.SameYAML}),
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
			"password": fields.String("Password of the user that the machine config names.").Required().Sensitive().
				Hidden(),
		}),
		"s3_credential_config": kind("s3", "an S3 store of etcd snapshots", fields.Object{
			"access_key":       fields.String("Id of the access key.").Required().Sensitive(),
			"secret_key":       fields.String("Secret of the access key.").Required().Sensitive().Hidden(),
			"default_bucket":   fields.String("Bucket for a cluster that names none."),
			"default_endpoint": fields.String("Endpoint for a cluster that names none."),
			"default_endpoint_ca": fields.String("Certificate authority of that endpoint.").As(mapping.PEM()).
				Sensitive().Wire("defaultEndpointCA"),
			"default_folder": fields.String("Folder for a cluster that names none."),
			"default_region": fields.String("Region for a cluster that names none."),
			"default_skip_ssl_verify": fields.Bool("Whether to accept any certificate from the endpoint.").
				Default(false).Wire("defaultSkipSSLVerify").As(asText),
		}),
		"vsphere_credential_config": kind("vmwarevsphere", "VMware vSphere", fields.Object{
			"vcenter":      fields.String("Host of the vCenter.").Required(),
			"vcenter_port": fields.String("Port of the vCenter.").Default("443"),
			"username":     fields.String("User to sign in as.").Required(),
			"password":     fields.String("Password of that user.").Required().Sensitive().Hidden(),
		}),
	})
}
