package faults_test

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/test/kit/standin"
	"terraform-provider-rancher2/tools/toolbox"
)

// An argument that is named as a secret is sensitive, as another test checks, so this covers every secret.
func TestEverySensitiveArgumentHasAWriteOnlyForm(t *testing.T) {
	t.Parallel()
	var check func(path string, block *tfprotov6.SchemaBlock, beside []string)
	check = func(path string, block *tfprotov6.SchemaBlock, beside []string) {
		for _, a := range block.Attributes {
			if a.WriteOnly && slices.ContainsFunc(block.Attributes, func(b *tfprotov6.SchemaAttribute) bool { return b.Name == a.Name+"_version" }) {
				beside = append(slices.Clip(beside), a.Name)
			}
		}
		for _, a := range block.Attributes {
			if a.Sensitive && (a.Required || a.Optional) && !slices.Contains(beside, strings.TrimSuffix(a.Name, "_wo")+"_wo") {
				t.Errorf("%s.%s has no write-only form with a version, in its block or beside it", path, a.Name)
			}
		}
		for _, nested := range block.BlockTypes {
			// Setting anything of RKE1 is an error.
			if !strings.Contains(nested.Block.Description, "RKE1") {
				check(path+"."+nested.TypeName, nested.Block, beside)
			}
		}
	}
	p, _ := acctest.Configure(t, nil, nil)
	for name, schema := range p.Schema.ResourceSchemas {
		check(name, schema.Block, nil)
	}
}

// supplied is the secrets that a test has configured.
type supplied []string

func (s *supplied) give(text string) any {
	*s = append(*s, text)
	return text
}

func (s *supplied) absentFrom(t *testing.T, what string, place any) {
	t.Helper()
	text := fmt.Sprint(place)
	for _, secret := range *s {
		for _, trace := range traces(secret) {
			if at := strings.Index(text, trace); at >= 0 {
				t.Errorf("%s holds a secret: %q", what, text[max(0, at-80):at+len(trace)])
				break
			}
		}
	}
}

// held returns the secrets of which Rancher has a trace.
func (sc *scene) held(secrets supplied) []string {
	text, err := json.Marshal(sc.rancher.Select(func(key string) bool { return !isHistory(key) }))
	acctest.Must(sc.t, err)
	return slices.DeleteFunc(slices.Clone(secrets), func(secret string) bool {
		return !slices.ContainsFunc(traces(secret), func(trace string) bool { return strings.Contains(string(text), trace) })
	})
}

func TestASecretMovesToItsWriteOnlyFormAndStaysInRancher(t *testing.T) {
	t.Parallel()
	writeOnly := withWriteOnly()
	for _, s := range subjects(true) {
		// An app's write-only values are merged over the plain ones, and have tests of their own.
		if s.ephemeral || s.typeName == "rancher2_app_v2" || strings.HasSuffix(s.name, "/scoped") {
			continue
		}
		if s.typeName != serviceAccountToken && !writeOnly[s.typeName] {
			continue
		}
		t.Run(fmt.Sprint(s.name, "/", s.walk), func(t *testing.T) {
			t.Parallel()
			s.play(t, (*scene).liveWriteOnly)
		})
	}
}

// withWriteOnly returns the types that have a write-only argument, at the top or in a block.
func withWriteOnly() map[string]bool {
	var has func(mapping.Field) bool
	has = func(f mapping.Field) bool {
		return f.WriteOnly || slices.ContainsFunc(slices.Collect(maps.Values(f.Fields)), has)
	}
	types := map[string]bool{}
	for _, def := range samples.Types().Resources {
		types[def.Name] = has(mapping.Field{Fields: def.Fields})
	}
	return types
}

func (sc *scene) liveWriteOnly() {
	t, fields := sc.t, sc.fields()
	var first, second supplied
	moved, renewed := samples.WriteOnly(fields, sc.first, 1, first.give), samples.WriteOnly(fields, sc.second, 2, second.give)
	if len(first) == 0 {
		return
	}
	r := sc.provider.Create(sc.typeName, sc.first)
	sc.rest()
	r.Refresh()
	inRancher, all := sc.held(first), slices.Concat(first, second)
	apply := func(what string, config values) acctest.Plan {
		plan := r.Plan(config)
		r.Apply(config)
		all.absentFrom(t, "the plan or the state of "+what, []any{plan.Planned, r.State, r.Private()})
		sc.rest()
		r.Converged(config)
		all.absentFrom(t, "the refresh after "+what, []any{r.State, r.Private()})
		return plan
	}

	plan := apply("the move", moved)
	acctest.Equal(t, "the action of the move", plan.Action, acctest.Update)
	acctest.Equal(t, "the secrets in Rancher after the move", sc.held(first), inRancher)

	if strings.HasSuffix(sc.name, "/switched") {
		// Rancher erases a provider that is turned off.
		apply("turning it off", acctest.With(moved, "enabled", false))
		apply("turning it on again", moved)
		acctest.Equal(t, "the secrets in Rancher after that", sc.held(first), inRancher)
	}

	// The second configuration's other arguments, with its secrets at the old version.
	var unsent supplied
	other := samples.WriteOnly(fields, sc.second, 1, unsent.give)
	switch {
	case sc.typeName == "rancher2_manifest_set":
		// The second content has other objects, which shows in a plan at any version.
		other = acctest.With(moved, "ignore_fields", sc.second["ignore_fields"])
	case strings.HasPrefix(sc.typeName, "rancher2_manifest"):
		// Server-side apply removes what it is not sent again, and the labels are in the document.
		other = acctest.With(moved, "manifest", sc.second["manifest"])
	case sc.resendsSecrets():
		other = acctest.With(moved, "labels", values{"later": "update"})
	}
	if other["enabled"] != nil {
		other["enabled"] = moved["enabled"]
	}
	if sc.typeName != serviceAccountToken {
		apply("an update at the same version", other)
		acctest.Equal(t, "the secrets in Rancher after that update", sc.held(first), inRancher)
	}

	// An apply that fails at its first or its second write must not leave the version in the state with the secret unsent.
	// Most updates have no second write.
	for allowed, inject := range []func(standin.Fault) func(){sc.rancher.Inject, sc.rancher.InjectOptional} {
		lift := inject(standin.Fault{Status: 422, Match: func(request acctest.Request) bool {
			if request.Method != http.MethodGet {
				allowed--
			}
			return request.Method != http.MethodGet && allowed < 0
		}})
		r.TryApply(renewed)
		lift()
		all.absentFrom(t, "the state of a failed apply", []any{r.State, r.Private()})
		sc.rest()
		r.Refresh()
	}
	apply("a new version", renewed)
	sent := sc.held(second)
	r.Apply(sc.second)
	sc.rest()
	r.Converged(sc.second)
	acctest.Equal(t, "the secrets that a new version sent", sent, sc.held(second))
}

// resendsSecrets recognises the objects that Rancher takes only whole, so that each update carries the configured value.
func (sc *scene) resendsSecrets() bool {
	return sc.first["test_password"] != nil || sc.first["oke_config"] != nil || sc.typeName == "rancher2_registry"
}

// Every type is applied by the real CLI, with each secret from an ephemeral variable.
func TestNoSecretIsInTheStateThePlanOrATraceLog(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t, standin.Options{Lag: -1, RightsLag: -1})
	p, resources := r.Provider(), values{}
	var secrets supplied
	add := func(sc *scene) {
		before := len(secrets)
		if sc.typeName == "rancher2_app_v2" {
			sc.first["values"] = "password: seed-password-chart"
		}
		config := samples.WriteOnly(sc.fields(), sc.first, 1, func(text string) any {
			secrets.give(text)
			return fmt.Sprintf("${var.secrets[%d]}", len(secrets)-1)
		})
		if len(secrets) == before {
			return
		}
		if strings.HasPrefix(sc.typeName, "rancher2_auth_config_") {
			// Only one can be on.
			config["enabled"] = sc.typeName == "rancher2_auth_config_openldap"
		}
		resources.Set(fmt.Sprint(sc.typeName, ".n", sc.walk), config)
	}
	writeOnly := withWriteOnly()
	for _, s := range subjects(false) {
		// Of the clusters, OKE's has every secret.
		taken := resources.Get(fmt.Sprint(s.typeName, ".n", s.walk)) != nil || s.typeName == "rancher2_cluster" && !strings.HasSuffix(s.name, "oke_config")
		if !taken && s.typeName != "rancher2_bootstrap" && (writeOnly[s.typeName] || s.name == serviceAccountToken+"/by-admin") {
			sc := &scene{subject: s, t: t, rancher: r, provider: p}
			s.prepare(sc)
			add(sc)
		}
	}
	add(&scene{subject: subject{typeName: "rancher2_bootstrap"}, first: values{
		"provider": "rancher2.bootstrap", "initial_password": r.BootstrapPassword, "password": "seed-password-admin",
	}})
	for name := range writeOnly {
		if resources[name] == nil && writeOnly[name] {
			t.Errorf("%s has a write-only argument that no sample sets", name)
		}
	}

	w := r.Workspace()
	w.CLI = acctest.Tool(t, toolbox.Terraform())
	encode := func(value any) string {
		text, err := json.Marshal(value)
		acctest.Must(t, err)
		return string(text)
	}
	w.WriteFile("main.tf.json", encode(values{
		"variable": values{"secrets": values{"type": "list(string)", "ephemeral": true}},
		"provider": values{"rancher2": []values{{}, {"alias": "bootstrap", "bootstrap": true}}},
		"resource": resources,
	}))
	maps.Copy(w.Env, map[string]string{"TF_VAR_secrets": encode(secrets), "TF_LOG": "trace", "TF_LOG_PATH": filepath.Join(w.Dir, "trace.log")})
	output := w.Run("plan", "-out=plan") + w.Run("apply", "plan") + w.Apply("-refresh-only")
	if held := (&scene{t: t, rancher: r}).held(secrets); len(held) < len(secrets)/2 {
		t.Errorf("only %d of %d secrets reached Rancher", len(held), len(secrets))
	}

	secrets.absentFrom(t, "the output", output)
	for _, name := range []string{"terraform.tfstate", "trace.log"} {
		acctest.Contains(t, w.ReadFile(name), "rancher2_cloud_credential")
		secrets.absentFrom(t, name, w.ReadFile(name))
	}
	plan, err := zip.OpenReader(filepath.Join(w.Dir, "plan"))
	acctest.Must(t, err)
	defer plan.Close()
	for _, file := range plan.File {
		content, err := fs.ReadFile(plan, file.Name)
		acctest.Must(t, err)
		secrets.absentFrom(t, "the saved plan's "+file.Name, string(content))
	}
}
