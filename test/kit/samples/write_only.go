package samples

import (
	"encoding/json"
	"maps"
	"strings"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
)

// WriteOnly returns a configuration with each argument that has a write-only form moved to that, at a version.
// Give sees each text, and returns what is configured for it.
func WriteOnly(object mapping.Object, config acctest.Values, version int, give func(text string) any) acctest.Values {
	config = config.Clone()
	for name, f := range object {
		for _, block := range config.Objects(name) {
			moved := WriteOnly(f.Fields, block, version, give)
			clear(block)
			maps.Copy(block, moved)
		}
		if !f.WriteOnly {
			continue
		}
		path := f.InPlaceOf
		if path == "" {
			path = strings.TrimSuffix(name, "_wo")
		}
		value := config.Get(path)
		if value == nil {
			continue
		}
		if wire.AsObject(value) != nil {
			text, _ := json.Marshal(value) //nolint:errchkjson // A map of strings.
			value = string(text)
		}
		config.Delete(path)
		config[name], config[name+"_version"] = give(wire.AsString(value)), version
	}
	return config
}

// Fields returns those of a resource.
func Fields(typeName string) mapping.Object {
	for _, def := range Types().Resources {
		if def.Name == typeName {
			return def.Fields
		}
	}
	return nil
}
