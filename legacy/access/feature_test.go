package access_test

import (
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestFeatureIsSetImportedAndLeft(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := values{"name": "harvester", "value": false}
	feature := p.Create(featureType, config)
	acctest.Equal(t, "the value", stored(r, "feature/harvester")["value"], false)
	p.Import(featureType, "harvester").Converged(config)
	acctest.Equal(t, "the requests of the destroy", len(r.During(func() { feature.Destroy() })), 0)
}

func TestFeatureWaitsOutTheRestart(t *testing.T) {
	t.Parallel()
	// Rancher is then down for long enough that a busy machine cannot miss it.
	r, p := start(t, standin.Options{Lag: 150 * time.Millisecond})
	requests := r.During(func() { p.Create(featureType, values{"name": "continuous-delivery", "value": false}) })
	if down := acctest.Count(requests, func(request acctest.Request) bool { return request.Status != 200 }); down == 0 {
		t.Error("the apply ended before the restart began")
	}
	acctest.Equal(t, "the last answer", requests[len(requests)-1].Status, 200)
}

func TestFeatureRidesOutALostAnswer(t *testing.T) {
	t.Parallel()
	for _, fault := range []standin.Fault{{Reset: true}, {Status: 502, Body: "Bad Gateway"}, {Status: 503, Body: "Unavailable"}} {
		r, p := start(t)
		fault.Match, fault.After, fault.Times = acctest.On("PUT", "features"), true, 1
		r.Inject(fault)
		config := values{"name": "harvester", "value": false}
		p.Create(featureType, config).Converged(config)
	}
}

func TestFeatureThatCannotBeSet(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	unknown := p.Resource(featureType)
	acctest.Contains(t, unknown.TryApply(values{"name": "ext-tokens"}).Errors(), `has no feature "ext-tokens"`)
	acctest.Equal(t, "the state", unknown.State == nil, true)

	r.Edit("feature/harvester", func(o map[string]any) { values(o).Set("status.lockedValue", true) })
	acctest.Contains(t, p.Resource(featureType).TryApply(values{"name": "harvester", "value": false}).Errors(), "locked to true")
	p.Create(featureType, values{"name": "harvester", "value": true}).Converged(values{"name": "harvester", "value": true})

	r.Edit("feature/legacy", func(o map[string]any) { values(o).Set("status.prime", true) })
	acctest.Contains(t, p.Resource(featureType).TryApply(values{"name": "legacy", "value": true}).Errors(), "Rancher Prime")
}
