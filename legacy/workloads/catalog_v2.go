package workloads

import (
	"context"
	"math"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func catalog() resource.Definition {
	// Rancher reads an absent number as "use the default".
	number := func(description string) fields.Field { return fields.Int(description).Clearable().OmitEmpty() }
	spec := fields.Object{
		"url": fields.String("Address of a Helm repository: `https://`, `http://` or `oci://`.").
			Check(check.URL("https", "http", "oci")).ConflictsWith("git_repo"),
		"git_repo":   fields.String("Address of a git repository that holds charts.").ConflictsWith("url"),
		"git_branch": fields.String("Branch of `git_repo`. When omitted, the current one is kept, and at first it is `master`.").Computed(),
		"enabled":    fields.Bool("Whether Rancher fetches the repository and offers its charts.").Default(true).Absent(true),
		"ca_bundle": fields.String("Certificate authority of the repository's server, as PEM, base64 of PEM or base64 of DER. Rancher takes one certificate, so of a chain the top is sent.").
			Check(check.Authority).Tidy(check.AuthorityAsDER),
		"insecure":            fields.Bool("Whether to accept any certificate from the repository's server.").Default(false).OmitEmpty().Wire("insecureSkipTLSVerify"),
		"insecure_plain_http": fields.Bool("Whether to reach an OCI registry without TLS.").Default(false).OmitEmpty(),
		"secret_name":         fields.String("Secret with the credentials for the repository.").Check(check.DNSSubdomain).Wire("clientSecret.name"),
		"secret_namespace":    fields.String("Namespace of `secret_name`.").Check(check.DNSLabel).Wire("clientSecret.namespace"),

		"service_account":           fields.String("Service account that installs the repository's charts, in place of the user.").Check(check.DNSSubdomain),
		"service_account_namespace": fields.String("Namespace of `service_account`.").Check(check.DNSLabel),

		"refresh_interval":                number("Seconds between fetches of the index; 0 leaves it to Rancher.").Between(0, math.MaxInt32),
		"exponential_backoff_min_wait":    number("Seconds before the first retry of a failed fetch; 0 leaves it to Rancher.").Wire("exponentialBackOffValues.minWait"),
		"exponential_backoff_max_wait":    number("Most seconds between retries of a failed fetch; 0 leaves it to Rancher.").Wire("exponentialBackOffValues.maxWait"),
		"exponential_backoff_max_retries": number("Most retries of a failed fetch; 0 leaves it to Rancher.").Wire("exponentialBackOffValues.maxRetries"),
	}
	return resource.Definition{
		Name:        "rancher2_catalog_v2",
		Description: "A Helm repository of a cluster, over HTTP, git or OCI. Creating or changing it waits until Rancher has fetched its index.",
		Timeouts:    resource.Minutes(10),
		Fields:      clusterWide("repository").With(spec.Under("spec")),
		Store: func(clients *shared.Clients, values fields.Values) shared.Store {
			return clients.Repositories(values.String("cluster_id"))
		},
		Import:   clusterWideImport(),
		Validate: warnOfLoneSecretNamespace,
		Plan:     planBranch,
		Encode:   encodeCatalog,
		Decode:   decodeCatalog,
	}
}

func warnOfLoneSecretNamespace(config fields.Values) diag.Diagnostics {
	if config.String("secret_namespace") == "" || config["secret_name"] != nil && config["secret_name"] != "" {
		return nil
	}
	return diag.Diagnostics{{
		Severity: diag.Warning, AttributePath: cty.GetAttrPath("secret_namespace"),
		Summary: "secret_namespace has no effect without secret_name",
		Detail:  "Rancher fetches the repository without credentials. Set secret_name, or remove secret_namespace.",
	}}
}

// planBranch lets an unset git_branch come and go with git_repo.
func planBranch(_ context.Context, diff *schema.ResourceDiff, _ any) error {
	was, will := diff.GetChange("git_repo")
	if diff.Id() != "" && (was == "") != (will == "") && diff.GetRawConfig().GetAttr("git_branch").IsNull() {
		return diff.SetNewComputed("git_branch")
	}
	return nil
}

func encodeCatalog(_ context.Context, call *resource.Call, repo shared.Object) error {
	switch git := repo.String("spec.gitRepo") != ""; {
	case git && repo.String("spec.gitBranch") == "" && call.Changed("git_repo"):
		repo.Set("spec.gitBranch", "master")
	case !git && call.Planned["git_branch"] == nil && call.Changed("git_repo"):
		repo.Delete("spec.gitBranch")
	}
	if repo.String("spec.clientSecret.name") == "" {
		repo.Delete("spec.clientSecret")
	} else if call.Changed("secret_name") && call.Values.String("secret_namespace") != "" {
		// Unchanged in the state, it may never have been sent.
		repo.Set("spec.clientSecret.namespace", call.Values.String("secret_namespace"))
	}
	return nil
}

func decodeCatalog(ctx context.Context, call *resource.Call, repo shared.Object, values fields.Values) error {
	if values.String("secret_name") == "" && call.Values.String("secret_name") == "" {
		values["secret_namespace"] = call.Values.String("secret_namespace")
	}
	if held := repo.String("spec.caBundle"); call.Op != resource.OpLookup && check.AuthorityAsDER(held) != held {
		// Rancher cannot use PEM, which the state would take for the same authority.
		values["ca_bundle"] = ""
	}
	if _, err := shared.RepositoryDownloaded(repo); err != nil && call.Op == resource.OpRead {
		shared.Warn(ctx, "Rancher cannot download a repository", "In %q, %v.", call.ID(), err)
	}
	return nil
}

func catalogLookup() resource.Lookup {
	l := lookup(catalog(), "Helm repository")
	l.Fields = fields.Object{}
	for _, name := range []string{"insecure_plain_http", "exponential_backoff_min_wait", "exponential_backoff_max_wait", "exponential_backoff_max_retries"} {
		f := l.Of.Fields[name]
		l.Fields[name] = f.Describe(f.Spec().Description + " Setting it has no effect. When omitted, it is read all the same.")
	}
	return l
}
