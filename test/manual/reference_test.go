package manual_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

// served returns the schema of every type, by the file of its example.
func served(t *testing.T) map[string]*tfprotov6.Schema {
	t.Helper()
	p, _ := acctest.Configure(t, nil, nil)
	all := map[string]*tfprotov6.Schema{examples + "/provider/provider.tf": p.Schema.Provider}
	for pattern, schemas := range map[string]map[string]*tfprotov6.Schema{
		"resources/%s/resource.tf": p.Schema.ResourceSchemas, "data-sources/%s/data-source.tf": p.Schema.DataSourceSchemas,
		"ephemeral-resources/%s/ephemeral-resource.tf": p.Schema.EphemeralResourceSchemas, "list-resources/%s/list-resource.tfquery.hcl": p.Schema.ListResourceSchemas,
	} {
		for name, schema := range schemas {
			all[examples+"/"+fmt.Sprintf(pattern, name)] = schema
		}
	}
	for name, action := range p.Schema.ActionSchemas {
		all[examples+"/actions/"+name+"/action.tf"] = action.Schema
	}
	return all
}

func TestEveryTypeHasAnExampleAndDescriptions(t *testing.T) {
	t.Parallel()
	var described func(path string, block *tfprotov6.SchemaBlock)
	described = func(path string, block *tfprotov6.SchemaBlock) {
		for _, attribute := range block.Attributes {
			if attribute.Description == "" {
				t.Errorf("%s.%s has no description", path, attribute.Name)
			}
		}
		for _, nested := range block.BlockTypes {
			// The RKE1 trees are described once, at their roots, and `timeouts` is the libraries' own.
			if nested.TypeName != "timeouts" && !strings.Contains(nested.Block.Description, "RKE1") {
				acctest.Contains(t, path+"."+nested.TypeName+": "+nested.Block.Description+"$", ".$")
				described(path+"."+nested.TypeName, nested.Block)
			}
		}
	}
	for example, schema := range served(t) {
		name := filepath.Base(filepath.Dir(example))
		if described(name, schema.Block); name == "provider" {
			continue
		}
		acctest.Contains(t, name+": "+schema.Block.Description+"$", ".$")
		acctest.Contains(t, read(t, example), `"`+name+`"`)
		// Nothing in Rancher stands for a bootstrap.
		if filepath.Base(example) == "resource.tf" && name != "rancher2_bootstrap" {
			acctest.Contains(t, read(t, filepath.Join(filepath.Dir(example), "import.sh")), "terraform import "+name+".")
		}
	}
}

var (
	variable = regexp.MustCompile(`(?m)^variable "(\w+)"`)
	// usersFile is a file that the reader has and the test does not.
	usersFile = regexp.MustCompile(`\bfile(base64)?\("[^"]*"\)`)
)

// Each example is a module of one configuration, so that one command validates them all.
func TestExamplesAreValid(t *testing.T) {
	t.Parallel()
	w := acctest.StandIn(t).Workspace()
	w.CLI = acctest.Tool(t, toolbox.Terraform())
	modules := map[string]string{"readme": `variable "password" {}` + "\n" + regexp.MustCompile("(?s)```terraform\n(.*?)```").FindStringSubmatch(read(t, "../../README.md"))[1]}
	for example := range served(t) {
		if strings.HasSuffix(example, ".tf") {
			modules[strings.ReplaceAll(strings.TrimPrefix(filepath.Dir(example), "../../"), "/", "-")] = read(t, example)
		}
	}
	root := `variable "any" {}` + "\n"
	for name, text := range modules {
		// There is no Kubernetes provider here, so its arguments are only evaluated.
		text = strings.Replace(text, `provider "kubernetes"`, "locals", 1)
		text = usersFile.ReplaceAllString(text, "var.file") + "\n" + `variable "file" {}`
		acctest.Must(t, os.Mkdir(filepath.Join(w.Dir, name), 0o755))
		if w.WriteFile(name+"/main.tf", text); !strings.Contains(text, "required_providers") {
			w.WriteFile(name+"/providers.tf", w.ReadFile("providers.tf"))
		}
		root += fmt.Sprintf("module %q {\n  source = \"./%[1]s\"\n", name)
		for _, match := range variable.FindAllStringSubmatch(text, -1) {
			root += "  " + match[1] + " = var.any\n"
		}
		root += "}\n"
	}
	w.Config(root).Run("get")
	w.Run("validate")
}
