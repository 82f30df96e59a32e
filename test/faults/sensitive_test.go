package faults_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
)

// marks says of each string, list or map in a schema whether Terraform hides it. The parts of an attribute share its mark.
func marks(prefix string, block *tfprotov6.SchemaBlock) map[string]bool {
	all := map[string]bool{}
	var within func(path string, ty tftypes.Type, hidden bool)
	within = func(path string, ty tftypes.Type, hidden bool) {
		switch ty := ty.(type) {
		case tftypes.Object:
			for name, inner := range ty.AttributeTypes {
				within(path+"."+name, inner, hidden)
			}
		case tftypes.List:
			within(path, ty.ElementType, hidden)
		case tftypes.Set:
			within(path, ty.ElementType, hidden)
		default:
			if !ty.Is(tftypes.Bool) && !ty.Is(tftypes.Number) {
				all[path] = hidden
			}
		}
	}
	for _, a := range block.Attributes {
		within(prefix+a.Name, a.Type, a.Sensitive)
	}
	for _, nested := range block.BlockTypes {
		maps.Copy(all, marks(prefix+nested.TypeName+".", nested.Block))
	}
	return all
}

var (
	secretName = regexp.MustCompile(`(password|passphrase|passwd|secret|token|credentials?|kube_?config(_content)?|_json|command|manifest_url|_key|key_contents)(_wo)?$|` +
		`(secret(_v2)?\.data|certificate\.key|_wo)$`)
	// noSecret matches the names that only sound like one, each with what it holds.
	noSecret = map[string]*regexp.Regexp{
		"the id of a token":             regexp.MustCompile(`_token\.access_key$`),
		"a public key":                  regexp.MustCompile(`public_key(_contents)?$`),
		"the name of a key or a secret": regexp.MustCompile(`\.(kms_key|ec2_ssh_key|boot_disk_kms_key|google_credential_secret|image_pull_secret)$`),
	}
)

func excuse(path string) string {
	for reason, pattern := range noSecret {
		if pattern.MatchString(path) {
			return reason
		}
	}
	return ""
}

func TestEveryAttributeThatIsNamedAsASecretIsSensitive(t *testing.T) {
	t.Parallel()
	p, _ := acctest.Configure(t, nil, nil)
	all := marks("provider.", p.Schema.Provider.Block)
	for prefix, schemas := range map[string]map[string]*tfprotov6.Schema{
		"": p.Schema.ResourceSchemas, "data.": p.Schema.DataSourceSchemas, "ephemeral.": p.Schema.EphemeralResourceSchemas,
	} {
		for name, schema := range schemas {
			maps.Copy(all, marks(prefix+name+".", schema.Block))
		}
	}
	unused := maps.Clone(noSecret)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if all[path] || !secretName.MatchString(path) {
			continue
		}
		reason := excuse(path)
		if delete(unused, reason); reason == "" {
			t.Errorf("%s is not sensitive. If it holds no secret, say so in noSecret", path)
		}
	}
	acctest.Equal(t, "the exceptions that excuse nothing", slices.Collect(maps.Keys(unused)), nil)
}

// Whatever its name, an attribute that shows a token, a private key or the value of a sensitive argument is sensitive.
// That holds for each resource's state, and for what its data source gives.
func TestEveryAttributeThatCarriesASecretIsSensitive(t *testing.T) {
	t.Parallel()
	for _, s := range firstWalks(subjects(false)) {
		if s.ephemeral {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.play(t, func(sc *scene) {
				instance := sc.provider.Create(sc.typeName, sc.first)
				sc.rest()
				instance.Refresh()
				hidden, secrets := marks("", sc.block()), []string{"PRIVATE KEY"}
				eachString("", sc.first, func(path, text string) {
					if name := sc.typeName + "." + path; hidden[path] && secretName.MatchString(name) && excuse(name) == "" {
						secrets = append(secrets, text)
					}
				})
				check := func(of string, state values, hidden map[string]bool) {
					eachString("", state, func(path, text string) {
						shows := tokenSecret.MatchString(text) || slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(text, secret) })
						if marked, declared := hidden[path]; shows && declared && !marked {
							t.Errorf("%s.%s shows a secret, and is not sensitive", of, path)
						}
					})
				}
				check(sc.typeName, instance.State, hidden)
				if schema := sc.provider.Schema.DataSourceSchemas[sc.typeName]; schema != nil {
					// It gives the resource's values under the same names.
					check("data."+sc.typeName, instance.State, marks("", schema.Block))
				}
			})
		})
	}
}

// eachString visits every string, with its path less the indexes. A map's strings come with the map's path too.
func eachString(path string, value any, visit func(path, text string)) {
	var plain any
	encoded, _ := json.Marshal(value) //nolint:errchkjson // A configuration or a state.
	_ = json.Unmarshal(encoded, &plain)
	if text, isText := plain.(string); isText && text != "" {
		visit(path, text)
	}
	for _, item := range wire.AsList(plain) {
		eachString(path, item, visit)
	}
	for key, item := range wire.AsObject(plain) {
		if text, isText := item.(string); isText && text != "" {
			visit(path, text)
		}
		eachString(strings.TrimPrefix(path+"."+key, "."), item, visit)
	}
}
