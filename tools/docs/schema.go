package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"terraform-provider-rancher2/internal/bridge"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/tools/toolbox"
)

// writeSchema writes the provider's schema as JSON. It asks the newest Terraform, which knows every kind of type.
func writeSchema(ctx context.Context, dir string) error {
	cli, err := toolbox.Terraform().Path(ctx)
	if err != nil {
		return err
	}
	provider, err := toolbox.Provider(ctx)
	if err != nil {
		return err
	}
	// tfplugindocs looks for the provider under this name.
	err = errors.Join(
		os.WriteFile(filepath.Join(dir, "main.tf"), []byte(`provider "rancher2" {}`), 0o600),
		os.WriteFile(filepath.Join(dir, "cli.tfrc"),
			fmt.Appendf(nil, "provider_installation {\n  dev_overrides {\n    \"hashicorp/rancher2\" = %q\n  }\n}\n",
				filepath.Dir(provider)), 0o600),
	)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, cli, "providers", "schema", "-json")
	cmd.Dir, cmd.Stderr, cmd.Env = dir, os.Stderr, []string{
		"TF_CLI_CONFIG_FILE=cli.tfrc", "CHECKPOINT_DISABLE=1", "HOME=" + dir,
	}
	schema, err := cmd.Output()
	if err != nil {
		return err
	}
	var all wire.Object
	if err := json.Unmarshal(schema, &all); err != nil {
		return err
	}
	types, err := bridge.Types(ctx)
	if err != nil {
		return err
	}
	for _, provider := range all.Object("provider_schemas") {
		describeWhatSchemasCannot(wire.AsObject(provider), types)
	}
	schema, err = json.Marshal(all)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "schema.json"), schema, 0o600)
}

// describeWhatSchemasCannot adds each timeout's default to its description, and shows `id` as read-only.
func describeWhatSchemasCannot(provider wire.Object, types lifecycle.Types) {
	for _, def := range types.Resources {
		block := provider.Object("resource_schemas." + def.Name + ".block")
		block.Delete("attributes.id.optional")
		for name, d := range map[string]time.Duration{
			"create": def.Timeouts.Create, "update": def.Timeouts.Update, "delete": def.Timeouts.Delete,
		} {
			if timeout := block.Object("block_types.timeouts.block.attributes." + name); timeout != nil {
				timeout["description"] = fmt.Sprintf("How long each wait of the %s may take, such as `90s` or `1h`. "+
					"Defaults to `%gm`.", name, d.Minutes())
			}
		}
	}
	for _, lookup := range types.DataSources {
		provider.Delete("data_source_schemas." + lookup.Name + ".block.attributes.id.optional")
	}
}
