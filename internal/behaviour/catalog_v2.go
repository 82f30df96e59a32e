package behaviour

import (
	"context"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
)

// CatalogV2 returns the behaviour of rancher2_catalog_v2.
func CatalogV2() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store: func(call *lifecycle.Call) shared.Store {
			return workloads.Repositories(call.Clients, call.Values.String("cluster_id"))
		},
		Import:   clusterWideImport(),
		Validate: warnOfLoneSecretNamespace,
		Plan:     planBranch,
		Encode:   encodeCatalog,
		View:     namePullSecrets,
		Decode:   decodeCatalog,
		Lookup:   readIfPresent,
	}
}

// planBranch makes an omitted git_branch unknown when git_repo is added or removed, since the branch changes with it.
func planBranch(_ context.Context, plan *lifecycle.Plan) error {
	if plan.ID != "" && wire.IsZero(plan.Prior["git_repo"]) != wire.IsZero(plan.Config["git_repo"]) &&
		plan.Config["git_branch"] == nil {
		plan.Set("git_branch", mapping.Unknown{})
	}
	return nil
}

func warnOfLoneSecretNamespace(config mapping.Values) mapping.Problems {
	if config.String("secret_namespace") == "" || config["secret_name"] != nil && config["secret_name"] != "" {
		return nil
	}
	return mapping.Problems{{
		Warning: true, Path: "secret_namespace",
		Summary: "secret_namespace has no effect without secret_name",
		Detail:  "Rancher fetches the repository without credentials. Set secret_name, or remove secret_namespace.",
	}}
}

// pullSecretsPath holds references to secrets, of which the schema has only the names.
const pullSecretsPath = "spec.defaultImagePullSecrets"

func namePullSecrets(_ *lifecycle.Call, repo wire.Object) {
	secrets := wire.AsList(repo.Get(pullSecretsPath))
	for i, secret := range secrets {
		if reference := wire.AsObject(secret); reference != nil {
			secrets[i] = reference.String("name")
		}
	}
}

func encodeCatalog(_ context.Context, call *lifecycle.Call, repo wire.Object) error {
	secrets := wire.AsList(repo.Get(pullSecretsPath))
	for i, secret := range secrets {
		if name, isName := secret.(string); isName {
			secrets[i] = map[string]any{"name": name, "namespace": "cattle-system"}
		}
	}
	switch git := repo.String("spec.gitRepo") != ""; {
	case git && repo.String("spec.gitBranch") == "" && call.Changed("git_repo"):
		repo.Set("spec.gitBranch", "master")
	case !git && call.Planned["git_branch"] == nil && call.Changed("git_repo"):
		repo.Delete("spec.gitBranch")
	}
	if repo.String("spec.clientSecret.name") == "" {
		repo.Delete("spec.clientSecret")
	} else if call.Changed("secret_name") && call.Values.String("secret_namespace") != "" {
		// The namespace is not sent while there is no secret, so it is needed now although it has not changed.
		repo.Set("spec.clientSecret.namespace", call.Values.String("secret_namespace"))
	}
	return nil
}

func decodeCatalog(ctx context.Context, call *lifecycle.Call, repo wire.Object, values mapping.Values) error {
	if values.String("secret_name") == "" && call.Values.String("secret_name") == "" {
		values["secret_namespace"] = call.Values.String("secret_namespace")
	}
	if held := repo.String("spec.caBundle"); call.Op != lifecycle.OpLookup && check.AuthorityAsDER(held) != held {
		// Rancher cannot use PEM here. The mapper would take it for the configured authority, and plan no repair.
		values["ca_bundle"] = ""
	}
	if _, err := workloads.RepositoryDownloaded(repo); err != nil && call.Op == lifecycle.OpRead {
		shared.Warn(ctx, "Rancher cannot download a repository", "In %q, %v.", call.ID(), err)
	}
	return nil
}
