package catalog

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Identity says which attributes identify a type's objects for as long as they exist. They are the parts of its import
// id.
type Identity struct {
	attributes []attribute
	// separator joins the attributes in the import id.
	separator string
	// importID derives the import id from a state. It is nil where the import id is the state's id.
	importID func(state func(attribute string) string) string
	// SwitchedOff names the booleans that start false when the object is adopted by its identity.
	SwitchedOff []string
}

// attribute is one string of an identity. An import may leave out an attribute that has a fallback.
type attribute struct {
	name, description, fallback string
	// mayBeEmpty is for an attribute that some objects lack. Its value is then null.
	mayBeEmpty bool
	// then follows this attribute in the import id, in place of the identity's separator.
	then string
}

// IdentityOf returns the identity of a resource type, if it has one.
func IdentityOf(typeName string) (Identity, bool) {
	identity, found := Identities()[typeName]
	return identity, found
}

// Identities returns the identities by resource type. A type needs only an entry here, whichever half serves it.
func Identities() map[string]Identity {
	byID := func(description string) Identity {
		return Identity{attributes: []attribute{{name: "id", description: description}}}
	}
	inCluster := func(what string) []attribute {
		return []attribute{
			{name: "cluster_id", description: "Cluster that holds the " + what + "."},
			{name: "name", description: "Name of the " + what + "."},
		}
	}
	inWorkspace := func(what string) Identity {
		return Identity{separator: "/", attributes: []attribute{
			{
				name:        "workspace",
				description: "Fleet workspace that holds the " + what + ". Defaults to `fleet-default`.",
				fallback:    "fleet-default",
			},
			{name: "name", description: "Name of the " + what + "."},
		}}
	}
	inNamespace := func(what string) Identity {
		return Identity{separator: "/", attributes: []attribute{
			{name: "cluster_id", description: "Cluster that holds the " + what + ".", then: "."},
			{name: "namespace", description: "Namespace of the " + what + "."},
			{name: "name", description: "Name of the " + what + "."},
		}}
	}
	projectSecret := Identity{separator: ".", attributes: []attribute{
		{name: "namespace_id", description: "Its namespace. A project-wide one has none.", mayBeEmpty: true},
		{name: "project_id", description: "Its project."},
		{
			name: "id",
			description: "Its id: `<namespace>:<name>`, or `<the project's backing namespace>:<name>` for a " +
				"project-wide one.",
		},
	}, importID: func(state func(attribute string) string) string {
		return state("namespace_id") + "." + state("project_id") + "." + state("id")
	}}
	all := map[string]Identity{
		"rancher2_secret":           projectSecret,
		"rancher2_registry":         projectSecret,
		"rancher2_certificate":      projectSecret,
		"rancher2_app_v2":           inNamespace("release"),
		"rancher2_secret_v2":        inNamespace("secret"),
		"rancher2_cloud_credential": byID("Id of the credential, such as `cattle-global-data:cc-abcde`."),
		"rancher2_cluster_members":  {attributes: []attribute{{name: "cluster_id", description: "Id of the cluster."}}},
		"rancher2_project_members": {
			attributes: []attribute{{name: "project_id", description: "Id of the project, `<cluster_id>:<project>`."}},
		},
		"rancher2_cluster": {
			attributes:  byID("Id of the cluster, such as `c-abcde`.").attributes,
			SwitchedOff: []string{"generate_kube_config"},
		},
		"rancher2_machine_config_v2": {separator: "/", attributes: []attribute{
			{
				name:        "fleet_namespace",
				description: "Fleet workspace that holds the config. Defaults to `fleet-default`.",
				fallback:    "fleet-default",
			},
			{name: "name", description: "Name of the config."},
		}},
		"rancher2_cluster_registration_token": {separator: ":", attributes: inCluster("token")},
		"rancher2_fleet_workspace": {
			attributes: []attribute{{name: "name", description: "Name of the workspace."}},
		},
		"rancher2_fleet_git_repo":      inWorkspace("repository"),
		"rancher2_fleet_helm_op":       inWorkspace("HelmOp"),
		"rancher2_fleet_cluster_group": inWorkspace("group"),
		"rancher2_audit_policy": {
			attributes: []attribute{{name: "name", description: "Name of the policy."}},
		},
		"rancher2_user":                          byID("Id of the user, such as `u-abcde`."),
		"rancher2_global_role":                   byID("Id of the role, such as `gr-abcde`."),
		"rancher2_role_template":                 byID("Id of the role, such as `rt-abcde`."),
		"rancher2_global_role_binding":           byID("Id of the binding, which is its name."),
		"rancher2_cluster_role_template_binding": byID("Id of the binding, `<cluster_id>:<name>`."),
		"rancher2_project_role_template_binding": byID("Id of the binding, `<project's namespace>:<name>`."),
		"rancher2_project":                       byID("Id of the project, `<cluster_id>:<project>`."),
		"rancher2_catalog_v2":                    {attributes: inCluster("repository"), separator: "."},
		"rancher2_manifest": {separator: "/", attributes: []attribute{
			{name: "cluster_id", description: "Cluster that holds the object."},
			{
				name: "kind",
				description: "Its kind and, after a dot, its API group if it has one: " +
					"`ConfigMap` or `Deployment.apps`.",
			},
			{name: "namespace", description: "Its namespace. A cluster-wide object has none.", mayBeEmpty: true},
			{name: "name", description: "Its name."},
		}},
		// A namespace can move, so its project is no part of its identity.
		"rancher2_namespace": {
			attributes: inCluster("namespace"),
			separator:  ".",
			importID: func(state func(attribute string) string) string {
				cluster, _, _ := strings.Cut(state("project_id"), ":")
				return cluster + "." + state("id")
			},
		},
		"rancher2_cluster_v2": {
			attributes: []attribute{
				{
					name:        "fleet_namespace",
					description: "Fleet workspace that holds the cluster. Defaults to `fleet-default`.",
					fallback:    "fleet-default",
				},
				{name: "name", description: "Name of the cluster."},
			},
			separator: "/",
			// Otherwise each query, and each plan of an import, would leave a 30-day token behind.
			SwitchedOff: []string{"generate_kube_config"},
		},
	}
	all["rancher2_manifest_patch"] = all["rancher2_manifest"]
	all["rancher2_manifest_set"] = Identity{attributes: inCluster("set"), separator: "/"}
	all["rancher2_project_namespace"] = all["rancher2_namespace"]
	for typeName, id := range AuthConfigs() {
		all[typeName] = byID("Always `" + id + "`.")
	}
	return all
}

// AuthConfigs returns, by resource type, the id of each authentication provider's one object.
func AuthConfigs() map[string]string {
	ids := map[string]string{}
	for name := range strings.FieldsSeq("activedirectory adfs azuread cognito freeipa generic_oidc github githubapp " +
		"keycloak keycloak_oidc okta openldap ping") {
		ids["rancher2_auth_config_"+name] = strings.ReplaceAll(name, "_", "")
	}
	return ids
}

// Schema returns the identity's schema in the plugin protocol.
func (i Identity) Schema() *tfprotov6.ResourceIdentitySchema {
	schema := &tfprotov6.ResourceIdentitySchema{}
	for _, a := range i.attributes {
		optional := a.fallback != "" || a.mayBeEmpty
		schema.IdentityAttributes = append(schema.IdentityAttributes, &tfprotov6.ResourceIdentitySchemaAttribute{
			Name: a.name, Description: a.description, Type: tftypes.String, RequiredForImport: !optional,
			OptionalForImport: optional,
		})
	}
	return schema
}

// Value is the identity of the object with an import id. It reports false when a part is missing.
func (i Identity) Value(importID string) (tftypes.Value, bool) {
	values := map[string]tftypes.Value{}
	for n, a := range i.attributes {
		part := importID
		if separator := i.after(n); separator != "" {
			part, importID, _ = strings.Cut(importID, separator)
		}
		switch {
		case part != "":
			values[a.name] = tftypes.NewValue(tftypes.String, part)
		case a.mayBeEmpty:
			values[a.name] = tftypes.NewValue(tftypes.String, nil)
		default:
			return tftypes.Value{}, false
		}
	}
	return tftypes.NewValue(i.Schema().ValueType(), values), true
}

// after returns the separator that follows the nth attribute in the import id.
func (i Identity) after(n int) string {
	if n == len(i.attributes)-1 {
		return ""
	}
	return cmp.Or(i.attributes[n].then, i.separator)
}

// OfState is the identity of the object whose state has these strings. It reports false while the id is not known.
func (i Identity) OfState(state func(attribute string) string) (tftypes.Value, bool) {
	if i.importID != nil {
		return i.Value(i.importID(state))
	}
	return i.Value(state("id"))
}

// ImportID is the reverse of Value, for an identity that a user wrote.
func (i Identity) ImportID(data *tfprotov6.ResourceIdentityData) (string, error) {
	value, err := data.IdentityData.Unmarshal(i.Schema().ValueType())
	var values map[string]tftypes.Value
	if err == nil {
		err = value.As(&values)
	}
	if err != nil {
		return "", err
	}
	parts := make([]string, len(i.attributes))
	for n, a := range i.attributes {
		if err := values[a.name].As(&parts[n]); err != nil {
			return "", fmt.Errorf("%s: %w", a.name, err)
		}
		parts[n] = cmp.Or(strings.TrimSpace(parts[n]), a.fallback)
		switch {
		case parts[n] == "" && !a.mayBeEmpty:
			return "", fmt.Errorf("%s is empty: give it a value in the import block's identity", a.name)
		case i.after(n) != "" && strings.Contains(parts[n], i.after(n)):
			return "", fmt.Errorf("%s cannot hold %q, and is %q: give each part of the id in its own attribute",
				a.name, i.after(n), parts[n])
		}
		parts[n] += i.after(n)
	}
	return strings.Join(parts, ""), nil
}
