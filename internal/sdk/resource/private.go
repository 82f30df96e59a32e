package resource

import (
	"encoding/json"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// configuredKeys is the entry of a resource's private state that lists the
// labels and annotations which look like Rancher's, but which the user set.
// The state alone cannot tell the two apart. Without the entry such keys are kept.
// A clearable string that the user set is listed under its own name.
const configuredKeys = "configured_keys"

func readConfiguredKeys(private []byte) map[string][]string {
	var entries shared.Object
	if json.Unmarshal(private, &entries) != nil {
		return nil
	}
	keys := map[string][]string{}
	for name := range entries.Object(configuredKeys) {
		keys[name] = entries.Object(configuredKeys).Strings(name)
	}
	return keys
}

func keysOf(object fields.Object, config fields.Values) map[string][]string {
	keys := map[string][]string{}
	for name, f := range object {
		if configured := shared.ConfiguredKeys(config.StringMap(name)); f.Spec().Metadata && len(configured) > 0 {
			keys[name] = configured
		}
		if f.Spec().Clearable && config.String(name) != "" {
			keys[name] = []string{name}
		}
	}
	return keys
}

func writeConfiguredKeys(private []byte, keys map[string][]string) []byte {
	var entries shared.Object
	if json.Unmarshal(private, &entries) != nil || len(keys) == 0 && entries[configuredKeys] == nil {
		return private
	}
	entries = entries.Clone()
	entries[configuredKeys] = keys
	updated, err := json.Marshal(entries)
	if err != nil {
		return private
	}
	return updated
}

// planClearing plans "" for the clearable strings that are configured so. Modules pass "" for "no opinion", which the
// incumbent ignores, so only a value that the last apply set is emptied, or one that the incumbent has no argument for.
func (def Definition) planClearing(r *schema.Resource, planned *tfprotov5.DynamicValue, config cty.Value, configured map[string][]string) error {
	for name, f := range def.Fields {
		if spec := f.Spec(); !spec.Clearable || configured[name] == nil && spec.Since == "" || !config.GetAttr(name).RawEquals(cty.StringVal("")) {
			continue
		}
		values, err := decode(r, planned)
		if err != nil {
			return err
		}
		attributes := values[0].AsValueMap()
		if held := attributes[name]; held.IsNull() {
			continue
		}
		attributes[name] = cty.StringVal("")
		if planned.MsgPack, err = msgpack.Marshal(cty.ObjectVal(attributes), values[0].Type()); err != nil {
			return err
		}
	}
	return nil
}
