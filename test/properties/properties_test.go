package properties_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
)

var word = regexp.MustCompile(samples.Marker + `\d{7}`)

// Three properties of every resource:
//  1. every repeated block round-trips, in order;
//  2. every optional value can be set, changed and cleared, and every boolean goes true to false;
//  3. what the provider does not own survives an update, and is no drift.
func TestProperties(t *testing.T) {
	t.Parallel()
	for _, sample := range samples.All() {
		for n := range sample.Walks() {
			t.Run(fmt.Sprintf("%s/%d", sample.Name(), n), func(t *testing.T) {
				t.Parallel()
				walkThroughStages(t, sample, n)
			})
		}
	}
}

func walkThroughStages(t *testing.T, sample samples.Sample, n int) {
	t.Helper()
	rancher := sample.StandIn(t)
	provider := rancher.Provider()
	walk, instance := sample.Walk(t, rancher, provider, n), provider.Resource(sample.Type)
	var stranger foreign
	for stage := samples.Set; stage <= samples.Least && !t.Failed(); stage++ {
		t.Logf("stage %s", stage)
		config := walk.Config(stage)
		if plan := instance.Plan(config); stage != samples.Set && plan.Action == acctest.Replace {
			t.Fatalf("the resource would be replaced, for one of %v", plan.Changed)
		}
		requests := rancher.During(func() { instance.Apply(config) })
		rancher.Settle()
		if stage == samples.Set {
			stranger = addForeign(t, rancher, instance.ID())
		}
		instance.Converged(config)
		compare(t, sample.Definition.Fields, "", config, instance.State, everything(t, rancher))
		if stage == samples.Changed {
			stranger.survived(t, rancher, sample.Rebuilt != "")
			for _, request := range requests {
				if request.Method == http.MethodPut && stranger.steve && strings.HasSuffix(request.Path, stranger.name) && !strings.Contains(string(request.Body), futureField) {
					t.Errorf("PUT %s drops a field that the schema does not know", request.Path)
				}
			}
		}
	}
	if t.Failed() {
		return
	}
	instance.Destroy()
}

func everything(t *testing.T, rancher *acctest.Rancher) string {
	t.Helper()
	text, err := json.Marshal(rancher.Objects())
	acctest.Must(t, err)
	return string(text)
}

// compare checks that the refreshed state says what the configuration does,
// and that the server holds each made-up word, which covers what it never returns.
func compare(t *testing.T, object mapping.Object, prefix string, config, state acctest.Values, server string) {
	t.Helper()
	for name, f := range object {
		path, want, got := prefix+name, config[name], state[name]
		if want == nil {
			want = f.Default
		}
		switch {
		case !f.Required && !f.Optional, want == nil && f.Computed && !f.Clearable && !f.Metadata:
		case f.Kind == mapping.KindBlock:
			if f.Local {
				continue
			}
			stored := state.Objects(name)
			if f.AsObject && got != nil {
				stored = []acctest.Values{state.Object(name)}
			}
			compareBlocks(t, f, path, config.Objects(name), stored, server)
		case f.Metadata:
			for key, value := range state.StringMap(name) {
				if value != config.StringMap(name)[key] && !wire.ServerOwnedKey(key, value) && word.MatchString(value) {
					t.Errorf("%s still has %s", path, key)
				}
			}
			for key, value := range config.StringMap(name) {
				acctest.Equal(t, path+"."+key, state.StringMap(name)[key], value)
			}
		case f.Form.Stored != nil:
			acctest.Equal(t, path, wire.AsString(got), f.Form.Stored(wire.AsString(want)))
		case wire.IsZero(want) && f.ServerDefault != nil && wire.SameJSON(got, f.ServerDefault):
		case len(acctest.Differences(got, want, true)) > 0:
			t.Errorf("%s is %#v in the state, want %#v", path, got, want)
		}
		if f.Kind == mapping.KindString && f.Hidden && !f.Local {
			for _, made := range word.FindAllString(wire.AsString(config[name]), -1) {
				if !strings.Contains(server, made) && !strings.Contains(server, base64.StdEncoding.EncodeToString([]byte(made))) {
					t.Errorf("%s did not reach the server", path)
				}
			}
		}
	}
}

func compareBlocks(t *testing.T, f mapping.Field, path string, want, got []acctest.Values, server string) {
	t.Helper()
	if len(want) == 0 && len(got) > 0 && (!f.Computed || f.Clearable) {
		for _, block := range got {
			// What a block switches on by default is off without it.
			off := acctest.Values{}
			for name, inner := range f.Fields {
				if f.Clearable && inner.Default == true {
					off[name] = false
				}
			}
			compare(t, f.Fields, path+".", off, block, server)
		}
	}
	for i, block := range want {
		if f.Set {
			i = max(0, slices.IndexFunc(got, func(other acctest.Values) bool { return other[f.Key] == block[f.Key] }))
		}
		var counterpart acctest.Values
		if i < len(got) {
			counterpart = got[i]
		}
		compare(t, f.Fields, fmt.Sprint(path, ".", i, "."), block, counterpart, server)
	}
}

const futureField = "futureField"

// foreign is what somebody else added to the stored object.
type foreign struct {
	key, name string
	steve     bool
}

func (f foreign) metadata(object wire.Object) wire.Object {
	if f.steve {
		return object.Object("metadata")
	}
	return object
}

// addForeign does nothing for a resource with no object of its own.
func addForeign(t *testing.T, rancher *acctest.Rancher, id string) foreign {
	t.Helper()
	var f foreign
	id = strings.TrimPrefix(id, "local.")
	for key, object := range rancher.Objects() {
		// A HelmOp's bundle has its name.
		if strings.HasSuffix(key, "/"+id) && !strings.Contains(key, ".bundle/") && (f.key == "" || len(key) < len(f.key)) {
			f = foreign{key: key, name: id[strings.LastIndexAny(id, "/:")+1:], steve: object["metadata"] != nil}
		}
	}
	if f.key == "" {
		t.Logf("no stored object has the id %s", id)
		return f
	}
	rancher.Edit(f.key, func(stored map[string]any) {
		metadata := f.metadata(stored)
		stored[futureField] = "kept"
		metadata.Set("finalizers", append(metadata.Strings("finalizers"), "example.test/hold"))
		metadata.ChangeKeys("labels", nil, map[string]string{"example.rancher.io/added": "kept", "addedByAnybody": "kept"})
		metadata.ChangeKeys("annotations", nil, map[string]string{"example.cattle.io/added": "kept", "addedByAnybody": "kept"})
	})
	return f
}

// survived checks the additions, and lifts the finalizer.
func (f foreign) survived(t *testing.T, rancher *acctest.Rancher, rebuilt bool) {
	t.Helper()
	if f.key == "" {
		return
	}
	rancher.Edit(f.key, func(stored map[string]any) {
		metadata := f.metadata(stored)
		acctest.Equal(t, "the server's label", metadata.StringMap("labels")["example.rancher.io/added"], "kept")
		acctest.Equal(t, "the server's annotation", metadata.StringMap("annotations")["example.cattle.io/added"], "kept")
		for _, name := range []string{"labels", "annotations"} {
			acctest.Equal(t, "somebody's key in "+name, metadata.StringMap(name)["addedByAnybody"], "kept")
		}
		// Kubernetes prunes an unknown field, so for v1 the request is checked instead.
		if !f.steve && !rebuilt {
			acctest.Equal(t, "the unknown field", stored[futureField], "kept")
		}
		finalizers := metadata.Strings("finalizers")
		if !slices.Contains(finalizers, "example.test/hold") {
			t.Error("the finalizer is gone")
		}
		metadata.Set("finalizers", slices.DeleteFunc(finalizers, func(name string) bool { return name == "example.test/hold" }))
	})
}
