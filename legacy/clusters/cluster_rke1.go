package clusters

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// An RKE1 cluster still validates, loads from a state and can be destroyed. Creating one fails in the apply and not in
// the plan, because `terraform destroy` also plans a create when the cluster is already gone.

func templateFields() fields.Object {
	const gone = "Belongs to RKE1's cluster templates, which left Rancher in 2.12. " +
		"It loads from a state; setting or changing it is an error."
	return fields.Object{
		"cluster_template_id":          fields.String(gone).Local(),
		"cluster_template_revision_id": fields.String(gone).Local(),
		"cluster_template_answers": block(each(text().Computed(), "cluster_id project_id"),
			each(dict().Computed(), "values")).
			Computed().Describe(gone).Local(),
		"cluster_template_questions": repeated(
			each(text().Required(), "default variable"), each(flag().Default(false), "required"),
			each(text().Default("string").OneOf("int", "boolean", "string", "password"), "type"),
		).Computed().Describe(gone).Local(),
	}
}

func refuseRKE1(call *lifecycle.Call) error {
	for _, name := range append(templateFields().Names(), "rke_config") {
		set := !wire.IsZero(call.Planned[name])
		if set && (call.Op == lifecycle.OpCreate || call.Changed(name)) {
			return fmt.Errorf("%s cannot be used: %w", name, behaviour.ErrRKE1)
		}
	}
	return nil
}

// planRKE1 stops a replacement, which would destroy a cluster that cannot be made again.
func planRKE1(ctx context.Context, plan *lifecycle.Plan) error {
	switch {
	case wire.IsZero(plan.Config["rke_config"]) && wire.IsZero(plan.Prior["rke_config"]) &&
		plan.Config.String("cluster_template_id") == "":
	case plan.ID == "":
		shared.Warn(ctx, "An RKE1 cluster cannot be created", "The apply will fail: %v.", behaviour.ErrRKE1)
	case plan.Changes(replacing()...):
		return fmt.Errorf("this change would destroy %q, which could not be made again: %w", plan.ID, behaviour.ErrRKE1)
	}
	return nil
}

// upgradeKubeAPI converts the settings of the API server that version 1 held as maps.
func upgradeKubeAPI(state mapping.Values) error {
	api := state.Object("rke_config.0.services.0.kube_api.0")
	for block, name := range map[string]string{
		"event_rate_limit.0": "configuration", "secrets_encryption_config.0": "custom_config",
	} {
		if settings := api.Object(block + "." + name); settings != nil {
			api.Object(block)[name] = check.FormatYAML(wire.Object(settings))
		}
	}
	admission := api.Object("admission_configuration")
	switch {
	case admission == nil:
		return nil
	case len(admission) == 0:
		api["admission_configuration"] = []any{}
		return nil
	}
	if version, spelt := admission["apiVersion"]; spelt {
		admission["api_version"] = version
	}
	// A map held only strings, so its plugins are YAML.
	if plugins, isText := admission["plugins"].(string); isText {
		// They are parsed as leniently as the incumbent parsed them, which allows a repeated key.
		var parsed wire.Object
		if yaml.Unmarshal([]byte("plugins:\n  "+strings.ReplaceAll(plugins, "\n", "\n  ")), &parsed) != nil {
			return errors.New("in the stored state, admission_configuration.plugins is not valid YAML. " +
				"Correct it there, or remove the cluster from the state with `terraform state rm`")
		}
		for _, plugin := range parsed.Objects("plugins") {
			plugin["configuration"] = check.FormatYAML(plugin.Object("configuration"))
		}
		admission["plugins"] = wire.AsList(parsed["plugins"])
	}
	api["admission_configuration"] = []any{map[string]any(admission)}
	return nil
}
