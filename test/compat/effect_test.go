//go:build compat

package compat_test

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
)

// withoutChance returns a server's objects with everything that differs from
// run to run taken out, and each made-up id replaced by the object's name.
func withoutChance(server, other outcome, configs string) map[string]wire.Object {
	authority := strings.TrimSpace(server.server.CACerts)
	replace := strings.NewReplacer(append(aliases(server, other, configs),
		strings.ReplaceAll(authority, "\n", `\n`), "(authority)", base64.StdEncoding.EncodeToString([]byte(server.server.CACerts)), "(authority)")...)
	namesakes := map[string][]string{}
	for key, object := range server.objects {
		text, err := json.Marshal(scrub(object))
		if err != nil {
			panic(err)
		}
		key = replace.Replace(key)
		namesakes[key] = append(namesakes[key], acctest.WithoutChance(replace.Replace(string(text)), server.server.URL))
	}
	objects := map[string]wire.Object{}
	for key, texts := range namesakes {
		slices.Sort(texts)
		for i, text := range texts {
			var object wire.Object
			if err := json.Unmarshal([]byte(text), &object); err != nil {
				panic(err)
			}
			objects[strings.TrimSuffix(fmt.Sprintf("%s#%d", key, i+1), "#1")] = object
		}
	}
	return objects
}

// aliases pairs each made-up id with a name. An id is made up when neither the configurations nor the other server have it.
func aliases(server, other outcome, configs string) []string {
	last := func(key string) string { return key[strings.LastIndexAny(key, "/:")+1:] }
	shares := map[string]bool{}
	for key := range other.objects {
		shares[last(key)] = true
	}
	names := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(server.objects)) {
		object, id := wire.Object(server.objects[key]), last(key)
		if shares[id] || strings.Contains(configs, id) || names[id] != "" {
			continue
		}
		name := strings.ReplaceAll(object.String("name"), id, "")
		name = cmp.Or(object.String("metadata.generateName"), object.String("username"), name, object.String("description"), object.String("globalRoleId"), object.String("roleTemplateId"))
		names[id] = "(" + strings.NewReplacer(`"`, "", `\`, "", "\n", " ").Replace(name) + ")"
	}
	var pairs []string
	for _, id := range slices.Sorted(maps.Keys(names)) {
		pairs = append(pairs, id, names[id])
	}
	return pairs
}

func scrub(value any) any {
	if list, isList := value.([]any); isList {
		scrubbed := make([]any, len(list))
		for i, item := range list {
			scrubbed[i] = scrub(item)
		}
		return scrubbed
	}
	object := wire.AsObject(value)
	if object == nil {
		return value
	}
	scrubbed := map[string]any{}
	for key, item := range object {
		switch {
		case key == "clusters.management.cattle.io/ke-last-refresh":
			// Rancher writes the time of its last look into the cloud, in seconds.
			scrubbed[key] = "(time)"
		case !acctest.IsCounter(key):
			scrubbed[key] = scrub(item)
		}
	}
	return scrubbed
}
