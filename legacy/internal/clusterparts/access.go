package clusterparts

import (
	"context"
	"regexp"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/wire"
)

const tokenBlock = "cluster_registration_token"

// RegistrationToken declares `cluster_registration_token`, which ReadRegistrationToken fills. Terraform sees a computed
// block as one attribute, so the block is sensitive as a whole.
func RegistrationToken() fields.Field {
	return fields.Blocks("Token and commands with which nodes and agents join the cluster. "+
		"Rancher 2.15 rotates it every 30 days.", registrationToken()).ReadOnly().Sensitive().Local()
}

func registrationToken() fields.Object {
	return fields.WithMetadata(fields.Object{
		"id":         fields.String("Id of the token.").ReadOnly(),
		"name":       fields.String("Name of the token.").ReadOnly(),
		"cluster_id": fields.String("Id of the v3 cluster.").ReadOnly(),
		"token":      fields.String("The token itself.").ReadOnly().Sensitive(),
		"manifest_url": fields.String("URL of the manifest that installs the cluster agent.").
			ReadOnly().Sensitive(),
		"command": fields.String("Command that imports an existing cluster.").ReadOnly().
			Sensitive(),
		"insecure_command": fields.String("`command`, without checking Rancher's certificate.").ReadOnly().
			Sensitive(),
		"node_command": fields.String("Command that registers a Linux node.").ReadOnly().Sensitive(),
		"insecure_node_command": fields.String("`node_command`, without checking Rancher's certificate.").
			ReadOnly().Sensitive(),
		"windows_node_command": fields.String("Command that registers a Windows node.").ReadOnly().Sensitive(),
		"insecure_windows_node_command": fields.String("`windows_node_command`, without checking Rancher's " +
			"certificate.").ReadOnly().Sensitive(),
	})
}

// ReadRegistrationToken fills the registration token of a v3 cluster. It only warns of a failure: an error in a create
// would taint the cluster, and an error in a refresh would block the cluster's destruction.
func ReadRegistrationToken(ctx context.Context, call *lifecycle.Call, cluster wire.Object, values mapping.Values) {
	if call.Op == lifecycle.OpUpdate {
		return
	}
	token, err := clusters.Clusters(call.Clients).RegistrationToken(ctx, cluster, call.Op == lifecycle.OpCreate)
	switch {
	case err != nil:
		shared.Warn(ctx, "The registration token was not refreshed",
			"cluster_registration_token keeps its stored value, because Rancher's could not be read: %v. "+
				"The next refresh tries again.", err)
	case token != nil:
		read := call.Fields[tokenBlock].Fields.Read(token, nil)
		hideVariables(read, call.Values)
		values[tokenBlock] = []any{map[string]any(read)}
	}
}

// PlanRegistrationToken takes a variable's value out of the commands when it moves to `value_wo`.
func PlanRegistrationToken(plan *lifecycle.Plan) {
	if token := plan.Prior.Object(tokenBlock + ".0").Clone(); hideVariables(token, plan.Config) {
		plan.Set(tokenBlock, []any{map[string]any(token)})
	}
}

// hideVariables takes write-only values out of the node commands, which spell out every agent variable. The command
// then takes such a variable from the node's shell.
func hideVariables(token, cluster mapping.Values) (changed bool) {
	for _, variable := range cluster.Objects("agent_env_vars") {
		if !variable.UsesWriteOnly("value") {
			continue
		}
		name := variable.String("name")
		for key, value := range token {
			if !strings.HasSuffix(key, "node_command") || wire.IsZero(value) {
				continue
			}
			shell := ""
			if strings.Contains(key, "windows") {
				shell = "env:"
			}
			setting := regexp.MustCompile(`(?s)((?:^| |:)` + regexp.QuoteMeta(name) + `=").*?("[ ;])`)
			token[key] = setting.ReplaceAllString(wire.AsString(value), "${1}$$"+shell+name+"${2}")
			changed = changed || token[key] != value
		}
	}
	return changed
}
