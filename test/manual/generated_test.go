package manual_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/test/kit/standin"
	"terraform-provider-rancher2/tools/toolbox"
)

// original is an object to import, on a Rancher of its own, and the configuration that made it.
type original struct {
	rancher  *acctest.Rancher
	config   values
	importID string
}

// originals makes each of a type's samples, with every argument and with the fewest.
func originals(t *testing.T, typeName string) (all []original) {
	t.Helper()
	switch typeName {
	case "rancher2_service_account_token":
		r := start(t)
		_, account := r.NewUser("user")
		config := values{"username": account.Username, "password": account.Password}
		return []original{{r, config, r.Provider().Create(typeName, config).State.String("token")}}
	case "rancher2_node_pool":
		r := acctest.StandIn(t, standin.Options{Version: "2.12"})
		r.Put("nodePool", "local:np-1", values{"name": "workers", "clusterId": "local", "hostnamePrefix": "w-", "nodeTemplateId": "cattle-global-nt:nt-1", "quantity": 1})
		return []original{{r, nil, "local:np-1"}}
	}
	for _, sample := range samples.All() {
		for n := 0; sample.Type == typeName && n < sample.Walks(); n++ {
			for _, stage := range []samples.Stage{samples.Set, samples.Least} {
				r := sample.StandIn(t)
				p := r.Provider()
				walk := sample.Walk(t, r, p, n)
				made := original{rancher: r, config: walk.Config(stage)}
				instance := p.Resource(typeName)
				if instance.TryApply(made.config).Errors() != "" {
					// Rancher builds an EKS cluster only from more than the schema requires.
					instance.Apply(walk.Config(samples.Set))
					instance.Apply(made.config)
				}
				state := instance.State
				if made.importID = state.String("token"); !isAPIToken(typeName) {
					made.importID = walk.ImportID(state)
				}
				r.Settle()
				all = append(all, made)
			}
		}
	}
	return all
}

// fillIn does what is left to the user: Terraform writes no sensitive value. It returns the paths that it set.
func fillIn(t *testing.T, body *hclwrite.Body, config values, prefix string) (paths []string) {
	t.Helper()
	for name, attribute := range body.Attributes() {
		if config[name] == nil || !strings.Contains(string(attribute.BuildTokens(nil).Bytes()), "# sensitive") {
			continue
		}
		text, err := json.Marshal(config[name])
		acctest.Must(t, err)
		body.SetAttributeRaw(name, hclwrite.TokensForFunctionCall("jsondecode", hclwrite.TokensForValue(cty.StringVal(string(text)))))
		paths = append(paths, prefix+name)
	}
	seen := map[string]int{}
	for _, block := range body.Blocks() {
		path := fmt.Sprint(block.Type(), ".", seen[block.Type()])
		seen[block.Type()]++
		inner := config.Object(path)
		if inner == nil {
			inner = config.Object(block.Type())
		}
		paths = append(paths, fillIn(t, block.Body(), inner, prefix+path+".")...)
	}
	return paths
}

// What the CLI generates for an import plans no change, but for the secrets that Rancher never returns.
func TestGeneratedConfigurationOfEveryImportableTypePlansNothing(t *testing.T) {
	t.Parallel()
	p, _ := acctest.Configure(t, nil, nil)
	for _, typeName := range slices.Sorted(maps.Keys(p.Schema.ResourceSchemas)) {
		if strings.Contains(p.Resource(typeName).TryImport("any").Errors(), "support import") {
			continue
		}
		// No import can recover a set's file, so the first apply writes it. TestManifestSetAndPatchExamples has that.
		if typeName == "rancher2_manifest_set" {
			continue
		}
		t.Run(typeName, func(t *testing.T) {
			t.Parallel()
			all := originals(t, typeName)
			if len(all) == 0 {
				t.Fatal("there is no sample to import")
			}
			planGenerated(t, workspace(t, all[0].rancher, toolbox.Terraform()), typeName, all)
			// OpenTofu does not ask the provider, and writes out the state's zeros. The last sample has the most.
			planGenerated(t, workspace(t, all[0].rancher, toolbox.OpenTofu()), typeName, all[len(all)-1:])
		})
	}
}

func planGenerated(t *testing.T, w *acctest.Workspace, typeName string, all []original) {
	t.Helper()
	var imports strings.Builder
	configs := map[string]values{}
	for i, one := range all {
		name, env := fmt.Sprint("n", i), one.rancher.Env
		configs[name] = one.config.Clone()
		fmt.Fprintf(&imports, "provider \"rancher2\" {\n alias = %q\n api_url = %q\n token_key = %q\n ca_certs = %q\n}\n", name, env["RANCHER_URL"], env["RANCHER_TOKEN_KEY"], env["RANCHER_CA_CERTS"])
		fmt.Fprintf(&imports, "import {\n provider = rancher2.%s\n to = %s.%[1]s\n id = %[3]q\n}\n", name, typeName, one.importID)
	}
	// This plan fails while a required secret is missing.
	first, _ := w.Config(imports.String()).Try("plan", "-generate-config-out=generated.tf")
	if !strings.Contains(first, "generated") {
		t.Fatal(first)
	}
	file, diags := hclwrite.ParseConfig([]byte(w.ReadFile("generated.tf")), "generated.tf", hcl.InitialPos)
	if diags.HasErrors() || len(file.Body().Blocks()) != len(all) {
		t.Fatalf("%d of %d were generated: %v\n%s", len(file.Body().Blocks()), len(all), diags, first)
	}
	filled := map[string][]string{}
	for _, block := range file.Body().Blocks() {
		filled[typeName+"."+block.Labels()[1]] = fillIn(t, block.Body(), configs[block.Labels()[1]], "")
	}
	if strings.Contains(first, fmt.Sprintf("Plan: %d to import, 0 to add, 0 to change, 0 to destroy", len(all))) && !strings.Contains(first, "Error:") {
		return
	}
	w.WriteFile("generated.tf", string(file.Bytes()))
	changes, output := w.Plan()
	for _, change := range changes {
		others := slices.DeleteFunc(slices.Clone(change.Paths), func(path string) bool {
			return slices.ContainsFunc(filled[change.Address], func(secret string) bool { return strings.HasPrefix(path+".", secret+".") })
		})
		if change.Action != acctest.Update || len(others) > 0 || len(filled[change.Address]) == 0 {
			t.Errorf("%s: %s of %v", change.Address, change.Action, others)
		}
	}
	if t.Failed() {
		t.Log(output)
	}
}

// isAPIToken reports whether a type is imported by its whole token, and not by its id.
func isAPIToken(typeName string) bool {
	return strings.HasSuffix(typeName, "_token") && typeName != "rancher2_cluster_registration_token"
}
