package workloads

import (
	"math"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func catalog() resource.Definition {
	// Rancher reads an absent number as "use the default".
	number := func(description string) fields.Field { return fields.Int(description).Clearable().OmitEmpty() }
	spec := fields.Object{
		"url": fields.String("Address of a Helm repository: `https://`, `http://` or `oci://`.").
			Check(check.RepositoryURL).ConflictsWith("git_repo"),
		"git_repo": fields.String("Address of a git repository that holds charts.").ConflictsWith("url"),
		"git_branch": fields.String("Branch of `git_repo`. When omitted, the current branch is kept, and a new " +
			"repository gets `master`.").Computed(),
		"enabled": fields.Bool("Whether Rancher fetches the repository and offers its charts.").Default(true).
			Absent(true),
		"ca_bundle": fields.String("Certificate authority of the repository's server, as PEM, base64 of PEM or " +
			"base64 of DER. Rancher takes only one certificate, so the provider sends the top certificate of a chain.").
			Check(check.Authority).As(mapping.Authority()),
		"insecure": fields.Bool("Whether to accept any certificate from the repository's server.").
			Default(false).OmitEmpty().Wire("insecureSkipTLSVerify"),
		"insecure_plain_http": fields.Bool("Whether to reach an OCI registry without TLS.").Default(false).OmitEmpty(),
		"secret_name": fields.String("Secret with the credentials for the repository.").
			Check(check.DNSSubdomain).Wire("clientSecret.name"),
		"secret_namespace": fields.String("Namespace of `secret_name`.").Check(check.DNSLabel).
			Wire("clientSecret.namespace"),
		"default_image_pull_secrets": fields.List("Names of pull secrets in the namespace `cattle-system`, which " +
			"Rancher copies into each release's namespace and passes to the chart. " +
			"Rancher 2.15 uses them only for the repository `rancher-charts`, and resets them there when it restarts " +
			"or its setting `system-default-registry-pull-secrets` changes.").
			Check(check.DNSSubdomain).Clearable().OmitEmpty().Needs("2.15"),

		"service_account": fields.String("Service account that installs the repository's charts, in place " +
			"of the user.").Check(check.DNSSubdomain),
		"service_account_namespace": fields.String("Namespace of `service_account`.").Check(check.DNSLabel),

		"refresh_interval": number("Seconds between fetches of the index; 0 leaves it to Rancher.").
			Between(0, math.MaxInt32),
		"exponential_backoff_min_wait": number("Seconds before the first retry of a failed fetch; 0 leaves it " +
			"to Rancher.").Wire("exponentialBackOffValues.minWait"),
		"exponential_backoff_max_wait": number("Most seconds between retries of a failed fetch; 0 leaves it " +
			"to Rancher.").Wire("exponentialBackOffValues.maxWait"),
		"exponential_backoff_max_retries": number("Most retries of a failed fetch; 0 leaves it to Rancher.").
			Wire("exponentialBackOffValues.maxRetries"),
	}
	return resource.Definition{
		Name: "rancher2_catalog_v2",
		Description: "A Helm repository of a cluster, over HTTP, git or OCI. " +
			"Creating or changing it waits until Rancher has fetched its index.",
		Timeouts:  lifecycle.Minutes(10),
		Behaviour: behaviour.CatalogV2(),
		Fields:    clusterWide("repository").With(spec.Under("spec")),
	}
}

func catalogLookup() resource.Lookup {
	l := lookup(catalog(), "Helm repository")
	l.Fields = fields.Object{}
	for _, name := range []string{
		"insecure_plain_http", "exponential_backoff_min_wait", "exponential_backoff_max_wait",
		"exponential_backoff_max_retries",
	} {
		f := l.Of.Fields[name]
		l.Fields[name] = f.Describe(f.Spec.Description + " Setting it has no effect. When omitted, it is still read.")
	}
	return l
}
