package twins_test

import (
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
)

// Each twin of a data source reads the object of each sample, and one that does not exist.
func TestDataSourcesAgree(t *testing.T) {
	t.Parallel()
	all := samples.All()
	eachPortedLookup(t, func(t *testing.T, def lifecycle.Type) {
		agree := func(r *acctest.Rancher, config acctest.Values) (found bool) {
			want, wantDiags := r.WithEnv(catalog.Switch, sdkTwin).Provider().TryData(def.Name, config)
			got, gotDiags := r.Provider().TryData(def.Name, config)
			acctest.Equal(t, "the errors", gotDiags.Errors(), wantDiags.Errors())
			acctest.Equal(t, "the warnings", gotDiags.Warnings(), wantDiags.Warnings())
			if gotDiags.Errors() == "" {
				acctest.Equal(t, "where the results differ", acctest.Differences(got, want, false), nil)
			}
			return got.String("id") != ""
		}
		tried := false
		for _, sample := range all {
			for _, stage := range []samples.Stage{samples.Set, samples.Least} {
				if sample.Type != def.Name {
					continue
				}
				r := sample.StandIn(t)
				p := r.Provider()
				made := p.Create(def.Name, sample.Walk(t, r, p, 0).Config(stage))
				r.Settle()
				made.Refresh()
				config := argumentsOf(def, made.State)
				if tried = true; !agree(r, config) {
					t.Errorf("%v finds nothing", config)
				}
				made.Destroy()
				agree(r, config)
			}
		}
		if !tried {
			agree(acctest.StandIn(t), argumentsOf(def, acctest.Values{"name": "admin", "cluster_id": "local"}))
		}
	})
}

// argumentsOf gives each string that a data source takes the value that a state has for it.
func argumentsOf(def lifecycle.Type, state acctest.Values) acctest.Values {
	config := acctest.Values{}
	for name, f := range def.Fields {
		if f.Settable() && f.Kind == mapping.KindString && state.String(name) != "" {
			config[name] = state[name]
		}
	}
	return config
}
