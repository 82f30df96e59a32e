//go:build unix

package bench_test

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const farAway = 50 * time.Millisecond

// BenchmarkEstate plans thousands of objects, in a module for each team or project.
func BenchmarkEstate(b *testing.B) {
	for _, estate := range []struct {
		name, module string
		copies       int
	}{{"admin", "team", 429}, {"owner", "project", 10}, {"objects=7000", "team", 1000}} {
		b.Run(estate.name, func(b *testing.B) {
			bothProviders(b, func(b *testing.B, c contestant) {
				if estate.name == "owner" {
					c.Env["RANCHER_TOKEN_KEY"] = clusterMember(b, c.rancher)
				}
				c.multiply(b, estate.module, estate.copies)
				c.measure(b, "plan", "plan", "-detailed-exitcode")
				c.measure(b, "no-refresh", "plan", "-detailed-exitcode", "-refresh=false")
			}, standin.Options{Latency: farAway})
		})
	}
}

// BenchmarkFewAmongMany plans 20 objects that stand among 20,000 of their kind.
func BenchmarkFewAmongMany(b *testing.B) {
	const others = 20_000
	for _, kind := range []struct {
		name, arguments string
		other           func(name string) (key string, object acctest.Values)
	}{
		{"user", `username = "own-${count.index}"` + "\n" + `password = "password-${count.index}-of-20"`, func(name string) (string, acctest.Values) {
			return "user/u-" + name, acctest.Values{"username": name, "name": name, "principalIds": []any{"local://u-" + name}}
		}},
		{"secret_v2", `cluster_id = "local"` + "\n" + `name = "own-${count.index}"` + "\n" + `data = { password = sha256(count.index) }`, func(name string) (string, acctest.Values) {
			password := base64.StdEncoding.EncodeToString([]byte(rand.Text() + rand.Text()))
			return "local/secret/default/" + name, acctest.Values{"metadata": map[string]any{}, "_type": "Opaque", "data": map[string]any{"password": password}}
		}},
	} {
		b.Run(kind.name, func(b *testing.B) {
			bothProviders(b, func(b *testing.B, c contestant) {
				c.Config(fmt.Sprintf("resource \"rancher2_%s\" \"own\" {\ncount = 20\n%s\n}\n", kind.name, kind.arguments)).Apply()
				for range others {
					c.rancher.PutAt(kind.other(strings.ToLower(rand.Text()[:10])))
				}
				c.measure(b, "plan", "plan", "-detailed-exitcode")
			}, standin.Options{Latency: farAway})
		})
	}
}

// clusterMember returns the token of a standard user who may make projects.
func clusterMember(b *testing.B, r *acctest.Rancher) string {
	b.Helper()
	id, account := r.NewUser("user")
	_, err := access.ClusterRoleBindings(r.Admin()).Create(b.Context(), acctest.Values{"clusterId": "local", "roleTemplateId": "cluster-member", "userId": id})
	acctest.Must(b, err)
	r.Settle()
	return r.NewToken(account, "")
}

var (
	// generatedID matches the id of a user, a global role binding or a project at the end of an object's key.
	generatedID = regexp.MustCompile(`[/:]((?:u|grb|p)-)(\w{5})$`)
	createID    = regexp.MustCompile(`(create-id":")\w+`)
)

// multiply applies one instance of a module with this provider, and copies it on the server and in the state,
// which takes a fraction of the time that applying them all would.
func (c contestant) multiply(b *testing.B, module string, copies int) {
	b.Helper()
	const original = "unit-0000"
	acctest.Must(b, os.CopyFS(filepath.Join(c.Dir, module), os.DirFS(filepath.Join("testdata", module))))
	configure := func(n int) {
		c.Config(fmt.Sprintf("module \"unit\" {\nsource = \"./%s\"\nfor_each = toset(formatlist(\"unit-%%04d\", range(%d)))\nname = each.key\n}\n", module, n))
	}
	configure(1)
	before, contestant := c.rancher.Objects(), c.Env["METER_PROGRAM"]
	c.Env["METER_PROGRAM"] = acctest.Binary(b)
	c.Run("get")
	c.Apply()
	c.Env["METER_PROGRAM"] = contestant
	c.rancher.Settle()

	made := c.rancher.Select(func(key string) bool { return before[key] == nil })
	var state acctest.Values
	acctest.Must(b, json.Unmarshal([]byte(c.ReadFile("terraform.tfstate")), &state))
	unit, err := json.Marshal([]any{made, state["resources"]})
	acctest.Must(b, err)
	resources := state.Objects("resources")
	for i := 1; i < copies; i++ {
		renamed := []string{original, fmt.Sprintf("unit-%04d", i)}
		for key := range made {
			if id := generatedID.FindStringSubmatch(key); id != nil {
				// Out of the order of the names, as generated ids are.
				renamed = append(renamed, id[1]+id[2], fmt.Sprintf("%s%05x", id[1], i*7919%(1<<20)))
			}
		}
		text := createID.ReplaceAllStringFunc(strings.NewReplacer(renamed...).Replace(string(unit)), func(string) string {
			return `create-id":"` + strings.ToLower(rand.Text())
		})
		var objects map[string]map[string]any
		var instances []acctest.Values
		acctest.Must(b, json.Unmarshal([]byte(text), &[]any{&objects, &instances}))
		for key, object := range objects {
			c.rancher.PutAt(key, object)
		}
		resources = append(resources, instances...)
	}
	state["resources"] = resources
	whole, err := json.Marshal(state)
	acctest.Must(b, err)
	c.WriteFile("terraform.tfstate", string(whole))
	configure(copies)
}
