package behaviour

import (
	"context"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
)

// Secret returns the behaviour of rancher2_secret.
func Secret() lifecycle.Behaviour {
	return projectSecret(func(call *lifecycle.Call) shared.Store {
		return workloads.OpaqueSecrets(call.Clients, call.Values.String("project_id"),
			call.Values.String("namespace_id"))
	})
}

// Registry returns the behaviour of rancher2_registry.
func Registry() lifecycle.Behaviour {
	return projectSecret(func(call *lifecycle.Call) shared.Store {
		return workloads.Registries(call.Clients, call.Values.String("project_id"), call.Values.String("namespace_id"))
	})
}

// Certificate returns the behaviour of rancher2_certificate.
func Certificate() lifecycle.Behaviour {
	b := projectSecret(func(call *lifecycle.Call) shared.Store {
		return workloads.Certificates(call.Clients, call.Values.String("project_id"),
			call.Values.String("namespace_id"))
	})
	b.Encode = func(_ context.Context, call *lifecycle.Call, certificate wire.Object) error {
		// A new certificate is sent with its key, so that Rancher checks the pair.
		if call.Op == lifecycle.OpUpdate && !call.Changed("certs") {
			call.Fields.OmitUnchangedSecrets(certificate, call.Prior, call.Planned)
		}
		return nil
	}
	return b
}

func projectSecret(store func(*lifecycle.Call) shared.Store) lifecycle.Behaviour {
	const form = "<namespace>.<project_id>.<namespace>:<name> for one in a namespace, as in " +
		"shop.local:p-abcde.shop:db. For a project-wide one it is <project_id>.<the project's backing " +
		"namespace>:<name>, as in local:p-abcde.local-p-abcde:db, or local:p-abcde.p-abcde:db in an older project"
	return lifecycle.Behaviour{
		Store: store, Import: &lifecycle.Import{Form: form, Parse: parseProjectSecretID}, Validate: requireName,
	}
}

func requireName(config mapping.Values) mapping.Problems {
	if config["name"] == nil || config["name"] == "" {
		return mapping.Problems{{Summary: "Missing name", Detail: "Rancher requires a name for this object: set name."}}
	}
	return nil
}

// FollowsNamespace reports whether a changed project_id leaves a secret where it is. A secret in a namespace belongs to
// whichever project has that namespace.
func FollowsNamespace(prior, planned mapping.Values) bool {
	was, _, _ := strings.Cut(prior.String("project_id"), ":")
	will, _, _ := strings.Cut(planned.String("project_id"), ":")
	namespace := prior.String("namespace_id")
	return namespace != "" && namespace == planned.String("namespace_id") && was == will
}

// longestName is Kubernetes' limit for a namespace.
const longestName = 63

// parseProjectSecretID reads "[<namespace>.]<cluster>:<project>.<id>". Only the name within the id can hold dots.
func parseProjectSecretID(importID string) (id string, values mapping.Values, ok bool) {
	head, tail, _ := strings.Cut(importID, ":")
	namespace, cluster, dotted := strings.Cut(head, ".")
	if !dotted {
		namespace, cluster = "", head
	}
	project, id, _ := strings.Cut(tail, ".")
	home, name, _ := strings.Cut(id, ":")
	// A project-wide secret must be in the project's own namespace. Rancher would look for any other namespace in the
	// cluster "local".
	backing := cluster + "-" + project
	projectWide := home == project || home == backing || len(backing) > longestName
	ok = cluster != "" && project != "" && home != "" && name != "" &&
		(namespace == home || namespace == "" && projectWide)
	return id, mapping.Values{"project_id": cluster + ":" + project, "namespace_id": namespace}, ok
}
