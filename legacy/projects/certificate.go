package projects

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func certificate() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_certificate",
		Description: "A TLS certificate and its key, in one namespace or in all the namespaces of a project.",
		Timeouts:    lifecycle.Minutes(10),
		Behaviour:   behaviour.Certificate(),
		Fields: projectSecretFields("certificate").With(fields.Object{
			"certs": base64PEM("Base64 of the certificate in PEM, followed by its chain.").
				Check(check.Base64Certificate),
			"key": base64PEM("Base64 of the private key in PEM: RSA, ECDSA or Ed25519. " +
				"Rancher never returns it, so it is empty after an import.").
				Check(check.Base64PrivateKey).Sensitive().Hidden(),
		}),
	}
}

// base64PEM is base64 in Terraform and plain PEM in Rancher. The state holds it without surrounding white space.
func base64PEM(description string) fields.Field {
	return fields.String(description).As(mapping.StoredBase64PEM()).Required()
}

func certificateLookup() resource.Lookup {
	lookup := projectSecretLookup(certificate(), "certificate")
	lookup.Omit = []string{"key"}
	return lookup
}
