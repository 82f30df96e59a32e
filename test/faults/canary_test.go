package faults_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"
	"github.com/hashicorp/terraform-plugin-log/tfsdklogtest"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/test/kit/standin"
)

// tokenSecret matches the secret half of any token.
var tokenSecret = regexp.MustCompile(`\b[bcdfghjklmnpqrstvwxz2456789]{54}\b`)

// Every value of a walk is unique, so each sensitive one is a canary. Rancher echoes every request in an error,
// which is retried and so logged, and then again in one that ends the operation.
func TestNoSecretShowsInAnErrorOrALog(t *testing.T) {
	t.Parallel()
	for _, s := range subjects(true) {
		t.Run(fmt.Sprint(s.name, "/", s.walk), func(t *testing.T) {
			t.Parallel()
			s.play(t, func(sc *scene) {
				sc.echoingLife()
				// A scoped token is revoked by an admin or by a stored password, and this one would have neither.
				if s.name != serviceAccountToken+"/scoped" && sc.useWriteOnly() {
					sc.echoingLife()
				}
			})
		})
	}
}

func (sc *scene) block() *tfprotov6.SchemaBlock {
	if sc.ephemeral {
		return sc.provider.Schema.EphemeralResourceSchemas[sc.typeName].Block
	}
	return sc.provider.Schema.ResourceSchemas[sc.typeName].Block
}

// fields are those of the type. The service account token is plain code, so its one secret is spelt out.
func (sc *scene) fields() mapping.Object {
	if sc.typeName == serviceAccountToken && !sc.ephemeral {
		return mapping.Object{"password_wo": {WriteOnly: true}}
	}
	return samples.Fields(sc.typeName)
}

// useWriteOnly moves each argument that has a write-only form to that, and reports whether there is one.
func (sc *scene) useWriteOnly() (found bool) {
	give := func(text string) any {
		found = true
		return text
	}
	fields := sc.fields()
	sc.first, sc.second = samples.WriteOnly(fields, sc.first, 1, give), samples.WriteOnly(fields, sc.second, 2, give)
	return found
}

func (sc *scene) echoingLife() {
	var shown bytes.Buffer
	ctx := tfsdklogtest.RootLogger(tflogtest.RootLogger(sc.t.Context(), &shown), &shown)
	sc.provider.Context = func() context.Context { return ctx }
	for _, step := range sc.life() {
		tell := func(diags acctest.Diagnostics) string {
			shown.WriteString(diags.Errors() + diags.Warnings())
			return diags.Errors()
		}
		// Some steps make no request, such as the destroy of a feature. The check for "Echo" below shows that others did.
		if step.name != "close" {
			lift := sc.rancher.InjectOptional(standin.Fault{Status: 422, Echo: true, Match: func(r acctest.Request) bool {
				return r.Method != "GET" || step.name == "read"
			}})
			tell(step.try())
			lift()
		}
		var seen sync.Map
		lift := sc.rancher.InjectOptional(standin.Fault{Status: 429, Echo: true, Match: func(r acctest.Request) bool {
			_, again := seen.LoadOrStore(r.Method+r.Path+r.Query, true)
			return !again
		}})
		if failed := tell(step.try()); failed != "" {
			sc.t.Fatal(failed)
		}
		lift()
		sc.rest()
	}
	text := shown.String()
	acctest.Contains(sc.t, text, "Echo")
	leaks := tokenSecret.FindAllString(text, 1)
	for _, secret := range slices.Concat(sensitive(sc.block(), sc.first), sensitive(sc.block(), sc.second)) {
		leaks = append(leaks, traces(secret)...)
	}
	for _, leak := range leaks {
		if at := strings.Index(text, leak); at >= 0 {
			sc.t.Errorf("a secret shows: %s", text[max(0, at-100):at+len(leak)])
		}
	}
}

// sensitive returns the texts that a configuration holds in sensitive attributes.
func sensitive(block *tfprotov6.SchemaBlock, config values) (texts []string) {
	for _, attribute := range block.Attributes {
		if !attribute.Sensitive && !attribute.WriteOnly {
			continue
		}
		if text, isText := config[attribute.Name].(string); isText {
			if attribute.Name == "content" {
				// Every plan shows a manifest set's other objects. The sample's Secret comes last.
				_, text, _ = strings.Cut(text, `"kind":"Secret"`)
			}
			texts = append(texts, text)
		}
		texts = append(texts, config.Strings(attribute.Name)...)
		for _, text := range config.StringMap(attribute.Name) {
			texts = append(texts, text)
		}
	}
	for _, nested := range block.BlockTypes {
		for _, item := range config.Objects(nested.TypeName) {
			texts = append(texts, sensitive(nested.Block, item)...)
		}
	}
	return texts
}

// traces are the parts of a secret that survive any quoting, as it is and with base64 added or taken off.
func traces(secret string) (parts []string) {
	forms := []string{secret, base64.StdEncoding.EncodeToString([]byte(secret))}
	if decoded, err := base64.StdEncoding.DecodeString(secret); err == nil {
		forms = append(forms, string(decoded))
	}
	for _, form := range forms {
		parts = append(parts, madeUp.FindAllString(form, -1)...)
		// The middle line, in the case of PEM.
		if lines := strings.Split(form, "\n"); len(lines[len(lines)/2]) >= 12 {
			parts = append(parts, lines[len(lines)/2])
		}
	}
	return parts
}
