package resource

import (
	"encoding/json"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// configuredKeys is the entry of a resource's private state that lists the
// labels and annotations which look like Rancher's, but which the user set.
// The state alone cannot tell the two apart. Without the entry such keys are kept.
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

func writeConfiguredKeys(private []byte, object fields.Object, config fields.Values) []byte {
	keys := map[string][]string{}
	for name, f := range object {
		if configured := shared.ConfiguredKeys(config.StringMap(name)); f.Spec().Metadata && len(configured) > 0 {
			keys[name] = configured
		}
	}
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
