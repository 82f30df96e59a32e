package scenarios_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/test/kit/scenarios"
)

// importAgain imports each object of the output `import_ids`, checks that it is the same one, and plans the
// scenario's configuration on what was imported. That plan may only supply what Rancher never returns.
func importAgain(t *testing.T, run *scenarios.Run, scenario scenarios.Scenario) {
	t.Helper()
	if !hasState(run) || len(run.State()["output"].Object("import_ids")) == 0 {
		return
	}
	state, blocks := run.State(), ""
	ids := state["output"].Object("import_ids")
	for address, importID := range ids {
		typeName, _, _ := strings.Cut(address, ".")
		imported := run.Rancher.Provider().Import(typeName, fmt.Sprint(importID))
		for _, name := range []string{"id", "name", "description", "cluster_id", "project_id"} {
			if got, want := imported.State.String(name), state[address].String(name); got != want && (got != "" || name == "id" || name == "name") {
				t.Errorf("%s imported as %q has %s %q, want %q", address, importID, name, got, want)
			}
		}
		blocks += fmt.Sprintf("import {\n  to = %s\n  id = %q\n}\n", address, importID)
	}

	var file acctest.Values
	acctest.Must(t, json.Unmarshal([]byte(run.ReadFile("terraform.tfstate")), &file))
	file.Set("resources", slices.DeleteFunc(file.Objects("resources"), func(r acctest.Values) bool {
		return r.String("mode") == "managed" && ids[r.String("type")+"."+r.String("name")] != nil
	}))
	without, err := json.Marshal(file)
	acctest.Must(t, err)
	run.WriteFile("without.tfstate", string(without))
	run.BackOut()
	run.WriteFile("imports.tf", blocks)
	defer run.WriteFile("imports.tf", "")
	changes, _ := run.Plan("-state=without.tfstate")
	types := samples.Types().Resources
	for _, change := range changes {
		def := types[slices.IndexFunc(types, func(def lifecycle.Type) bool { return strings.HasPrefix(change.Address, def.Name+".") })]
		paths := slices.DeleteFunc(change.Paths, func(path string) bool { return path == "timeouts" || samples.Unread(def.Fields, path) })
		if ids[change.Address] != nil && (change.Action != acctest.Update || len(paths) > 0) && scenario.ImportDiffers[change.Address] == "" {
			t.Errorf("after its import, the plan of %s is to %s, for %v", change.Address, change.Action, paths)
		}
	}
}
