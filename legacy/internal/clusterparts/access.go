package clusterparts

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

// Kubeconfig is `kube_config` and its switch. ReadKubeconfig fills it, and PlanKubeconfig plans it.
func Kubeconfig() fields.Object {
	return fields.Object{
		"kube_config": fields.String("Kubeconfig for the cluster. A resource keeps it while its token is valid; a data source mints a token on every read.").
			ReadOnly().Sensitive().Local(),
		"generate_kube_config": fields.Bool("Whether to fill `kube_config`. Turn it off unless you use that: its token acts as the provider's user on all of Rancher, " +
			"lasts 30 days by default, and is not revoked when the resource is destroyed.").Default(true).Local(),
	}
}

// PlanKubeconfig plans a new `kube_config` when its switch changes.
func PlanKubeconfig(_ context.Context, diff *schema.ResourceDiff, _ any) error {
	if diff.Id() == "" || !diff.HasChange("generate_kube_config") {
		return nil
	}
	return diff.SetNewComputed("kube_config")
}

// ReadKubeconfig fills `kube_config` for a v3 cluster. An update keeps the value that its plan promised.
func ReadKubeconfig(ctx context.Context, call *resource.Call, cluster shared.Object, values fields.Values) {
	switch {
	case !values.Bool("generate_kube_config"):
		values["kube_config"] = ""
	case call.Op != resource.OpUpdate || call.Changed("generate_kube_config"):
		values["kube_config"] = call.Clients.Clusters().Kubeconfig(ctx, cluster, values.String("kube_config"))
	}
}

// RegistrationToken is `cluster_registration_token`. ReadAccess fills it.
func RegistrationToken() fields.Field {
	return fields.Blocks("Token and commands with which nodes and agents join the cluster. Rancher 2.15 rotates it every 30 days.", registrationToken()).ReadOnly().Local()
}

func registrationToken() fields.Object {
	return fields.WithMetadata(fields.Object{
		"id":                            fields.String("Id of the token.").ReadOnly(),
		"name":                          fields.String("Name of the token.").ReadOnly(),
		"cluster_id":                    fields.String("Id of the v3 cluster.").ReadOnly(),
		"token":                         fields.String("The token itself.").ReadOnly().Sensitive(),
		"manifest_url":                  fields.String("URL of the manifest that installs the cluster agent.").ReadOnly(),
		"command":                       fields.String("Command that imports an existing cluster.").ReadOnly(),
		"insecure_command":              fields.String("`command`, without checking Rancher's certificate.").ReadOnly(),
		"node_command":                  fields.String("Command that registers a Linux node.").ReadOnly(),
		"insecure_node_command":         fields.String("`node_command`, without checking Rancher's certificate.").ReadOnly(),
		"windows_node_command":          fields.String("Command that registers a Windows node.").ReadOnly(),
		"insecure_windows_node_command": fields.String("`windows_node_command`, without checking Rancher's certificate.").ReadOnly(),
	})
}

// ReadAccess fills the registration token and the kubeconfig of a v3 cluster. Neither is worth failing for:
// an error in a create would taint the cluster, and one in a refresh would block its destruction.
func ReadAccess(ctx context.Context, call *resource.Call, cluster shared.Object, values fields.Values) {
	ReadKubeconfig(ctx, call, cluster, values)
	if call.Op == resource.OpUpdate {
		return
	}
	token, err := call.Clients.Clusters().RegistrationToken(ctx, cluster, call.Op == resource.OpCreate)
	switch {
	case err != nil:
		shared.Warn(ctx, "The registration token was not refreshed", "cluster_registration_token stays as it was. Cause: %v.", err)
	case token != nil:
		values["cluster_registration_token"] = []any{map[string]any(registrationToken().Read(token, nil))}
	}
}
