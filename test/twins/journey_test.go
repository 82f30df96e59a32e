package twins_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/bridge"
	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
)

// journeys are the lives that a resource can have. Each ends in a destroy.
func journeys() map[string]func(*traveller) {
	stages := func(tr *traveller) {
		for stage := samples.Set; stage <= samples.Least; stage++ {
			tr.apply(stage.String(), tr.walk.Config(stage))
		}
	}
	return map[string]func(*traveller){
		"set, changed and removed": stages,
		"without a refresh": func(tr *traveller) {
			tr.stale = true
			stages(tr)
		},
		"emptied": func(tr *traveller) {
			tr.apply("set", tr.walk.Config(samples.Set))
			tr.apply("emptied", tr.walk.Emptied())
			tr.apply("removed", tr.walk.Config(samples.Least))
			tr.apply("set again", tr.walk.Config(samples.Changed))
		},
		"created empty": func(tr *traveller) {
			tr.apply("emptied", tr.walk.Emptied())
			tr.apply("removed", tr.walk.Config(samples.Least))
		},
		"unset, then empty": func(tr *traveller) {
			tr.apply("least", tr.walk.Config(samples.Least))
			tr.apply("emptied", tr.walk.Emptied())
		},
		"imported": func(tr *traveller) {
			tr.apply("set", tr.walk.Config(samples.Set))
			tr.instance = tr.instance.Provider.Import(tr.sample.Type, tr.walk.ImportID(tr.instance.State))
			tr.record(entry{step: "imported"})
			tr.apply("taken over", tr.walk.Config(samples.Set))
			tr.apply("least", tr.walk.Config(samples.Least))
		},
		"deleted outside": func(tr *traveller) {
			tr.apply("set", tr.walk.Config(samples.Set))
			stranger := *tr.instance
			stranger.Destroy()
			tr.record(entry{step: "deleted"})
			tr.apply("made again", tr.walk.Config(samples.Set))
		},
		"changed outside": func(tr *traveller) {
			tr.apply("set", tr.walk.Config(samples.Set))
			for _, stage := range []samples.Stage{samples.Changed, samples.Least} {
				stranger := *tr.instance
				stranger.Apply(tr.walk.Config(stage))
				tr.record(entry{step: "drifted"})
				tr.apply("put back", tr.walk.Config(samples.Set))
			}
		},
		"null in maps": func(tr *traveller) {
			for _, stage := range []samples.Stage{samples.Set, samples.Changed} {
				config := tr.walk.Config(stage)
				for _, value := range config {
					if entries := wire.AsObject(value); entries != nil {
						entries["left-out"] = nil
					}
				}
				tr.apply(stage.String(), config)
			}
		},
		"timeouts": func(tr *traveller) {
			with := func(stage samples.Stage, d string) acctest.Values {
				config := tr.walk.Config(stage)
				if tr.sample.Definition.Timeouts != (lifecycle.Timeouts{}) {
					config["timeouts"] = acctest.Values{"create": d, "delete": d}
				}
				return config
			}
			tr.apply("set", with(samples.Set, "1m"))
			tr.apply("changed", with(samples.Changed, "1m"))
			tr.apply("longer", with(samples.Changed, "2m"))
		},
	}
}

// traveller takes one resource through a journey on one twin.
type traveller struct {
	*transcript
	t        *testing.T
	sample   samples.Sample
	walk     samples.Walk
	instance *acctest.Resource
	// other is the other twin, to which the state crosses, and from which it comes back, after each step.
	other *acctest.Provider
	// planners check the port's own plans. They are nil on the twin's journey.
	planners *planners
	// stale leaves out the refreshes, as -refresh=false does.
	stale bool
}

// trip is a journey of one walk of a sample.
type trip struct {
	sample  samples.Sample
	walk    int
	journey func(*traveller)
	// sdkTypes are the twins. With right ones, the state crosses too.
	sdkTypes func() lifecycle.Types
}

// serve starts a provider with the switch in a position.
func (tp trip) serve(t *testing.T, rancher *acctest.Rancher, position string, ownPlans bool) *acctest.Provider {
	t.Helper()
	env := rancher.WithEnv(catalog.Switch, position).Env
	getenv := func(name string) string { return env[name] }
	p, _ := acctest.Serve(t, bridge.Options{Getenv: getenv, SDKTypes: tp.sdkTypes, OwnPlans: ownPlans}, nil)
	return p
}

func (tp trip) planners(t *testing.T, rancher *acctest.Rancher) *planners {
	t.Helper()
	return &planners{twin: tp.serve(t, rancher, sdkTwin, false), portAlone: tp.serve(t, rancher, frameworkTwin, true)}
}

func (tp trip) take(t *testing.T, twin string) *transcript {
	t.Helper()
	rancher := tp.sample.StandIn(t)
	serve := func(position string) *acctest.Provider { return tp.serve(t, rancher, position, false) }
	provider := serve(twin)
	tr := &traveller{t: t, sample: tp.sample, walk: tp.sample.Walk(t, rancher, provider, tp.walk), instance: provider.Resource(tp.sample.Type)}
	if tr.transcript = newTranscript(rancher); tp.sdkTypes == nil {
		tr.other = serve(map[string]string{sdkTwin: frameworkTwin, frameworkTwin: sdkTwin}[twin])
		if twin == frameworkTwin {
			tr.planners = &planners{twin: tr.other, portAlone: tp.serve(t, rancher, frameworkTwin, true)}
		}
	}
	tp.journey(tr)
	tr.record(entry{step: "destroyed", writes: tr.writesOf(func() { tr.instance.Destroy() })})
	return tr.transcript
}

func (tr *traveller) record(e entry) {
	if !tr.stale {
		tr.instance.Refresh()
		e.state = tr.instance.State
	}
	tr.entries = append(tr.entries, e)
}

// checkOwnPlan fails the test if the port, asked alone, plans more than its twin.
func (tr *traveller) checkOwnPlan(step string, config acctest.Values) {
	if tr.planners == nil {
		return
	}
	for _, excess := range tr.planners.excess(*tr.instance, config) {
		tr.t.Errorf("%s: the port's own plan has too much: %s", step, excess)
	}
}

func (tr *traveller) step(e entry, config acctest.Values) {
	tr.checkOwnPlan(e.step, config)
	if plan := tr.instance.Plan(config); plan.Action != acctest.NoOp {
		e.actions = []string{string(plan.Action)}
		if plan.Action == acctest.Update {
			e.shown = plan.Changed
		}
	}
	e.writes = tr.writesOf(func() { tr.instance.Apply(config) })
	tr.record(e)
}

// apply takes a step, and then the state across to the other twin and back.
func (tr *traveller) apply(step string, config acctest.Values) {
	tr.step(entry{step: step}, config)
	if tr.other == nil {
		return
	}
	tr.checkOwnPlan(step+", planned again", config)
	state, private := tr.instance.State, tr.instance.Private()
	for _, twin := range []*acctest.Provider{tr.instance.Provider, tr.other, tr.instance.Provider} {
		crossed := twin.Load(tr.sample.Type, tr.sample.Definition.SchemaVersion, state).WithPrivate(private)
		if plan := crossed.Plan(config); plan.Action != acctest.NoOp {
			tr.t.Errorf("%s: after a crossing and no refresh, the plan is to %s, for %v", step, plan.Action, plan.Changed)
		}
		crossed.Converged(config)
		acctest.Equal(tr.t, step+": the id after a crossing", crossed.ID(), tr.instance.ID())
		state, private = crossed.State, crossed.Private()
	}
}

func TestJourneysAgree(t *testing.T) {
	t.Parallel()
	all := samples.All()
	eachPort(t, func(t *testing.T, def lifecycle.Type) {
		if !slices.ContainsFunc(all, func(s samples.Sample) bool { return s.Type == def.Name }) && !samples.CannotBeWalked(def.Name) {
			t.Fatal("a ported type needs a sample that can be walked")
		}
		for _, sample := range all {
			for n := 0; sample.Type == def.Name && n < sample.Walks(); n++ {
				for name, journey := range journeys() {
					t.Run(fmt.Sprintf("%s %d %s", sample.Variant, n, name), func(t *testing.T) {
						tp := trip{sample: sample, walk: n, journey: journey}
						mustAgree(t, tp.take(t, sdkTwin), tp.take(t, frameworkTwin))
					})
				}
			}
		}
	})
}

// Each of the three comparisons can fail.
func TestWrongTwinIsCaught(t *testing.T) {
	t.Parallel()
	all := samples.All()
	user := all[slices.IndexFunc(all, func(s samples.Sample) bool { return s.Type == "rancher2_user" })]
	for want, c := range map[string]struct {
		name  string
		spoil func(*mapping.Field)
	}{
		"the planned actions": {"name", func(f *mapping.Field) { f.ForceNew = true }},
		"the write requests":  {"name", func(f *mapping.Field) { f.Wire = "description" }},
		"state.principal_ids": {"principal_ids", func(f *mapping.Field) { f.Wire = "nowhere" }},
	} {
		tp := trip{sample: user, journey: journeys()["set, changed and removed"], sdkTypes: withSpoiltTwin(c.name, c.spoil)}
		acctest.Contains(t, strings.Join(disagreements(t, tp.take(t, sdkTwin), tp.take(t, frameworkTwin)), "\n"), want)
	}
}
