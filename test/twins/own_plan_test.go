package twins_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/test/kit/standin"
)

// Users get the SDK's plan wherever a port's own differs, so no comparison of served plans can show a port that plans
// too much. The journeys therefore also ask the port alone.

// planners are the providers that plan from a traveller's state, beside the one that the traveller uses.
type planners struct{ twin, portAlone *acctest.Provider }

// excess returns what the port's own plan changes, although its twin's does not and Terraform does not force it to.
func (p planners) excess(instance acctest.Resource, config acctest.Values) (found []string) {
	instance.Provider = p.twin
	twin := instance.Plan(config)
	if twin.Action == acctest.Create || twin.Action == acctest.Replace {
		return nil
	}
	instance.Provider = p.portAlone
	own := instance.Plan(config)
	if own.Action == acctest.Replace {
		return []string{fmt.Sprintf("it replaces the resource, where its twin's plan is %s", twin.Action)}
	}
	for _, name := range sortedKeys(own.Planned) {
		if name == "timeouts" {
			// The SDK plans no change to this block alone. The framework does, and must, to store the new timeouts.
			continue
		}
		was := instance.State[name]
		changes := func(plan acctest.Plan) bool { return len(acctest.Differences(was, plan.Planned[name], false)) > 0 }
		if changes(own) && !changes(twin) && instance.MayPlan(config, acctest.With(own.Planned, name, was)) {
			found = append(found, fmt.Sprintf("it changes %s from %v to %v", name, was, own.Planned[name]))
		}
	}
	return found
}

// withSpoiltTwin returns the SDK half's types with one attribute of rancher2_user changed.
func withSpoiltTwin(name string, spoil func(*mapping.Field)) func() lifecycle.Types {
	return func() lifecycle.Types {
		types := legacy.Types()
		isUser := func(def lifecycle.Type) bool { return def.Name == "rancher2_user" }
		fields := types.Resources[slices.IndexFunc(types.Resources, isUser)].Fields
		f := fields[name]
		spoil(&f)
		fields[name] = f
		return types
	}
}

// A twin that plans less stands in for a port that plans more.
func TestAPortThatPlansTooMuchIsCaught(t *testing.T) {
	t.Parallel()
	config := acctest.Values{"username": "ann", "password": "a-long-password", "description": "first"}
	for name, c := range map[string]struct {
		spoil func(*mapping.Field)
		want  string
	}{
		"description": {func(f *mapping.Field) { f.CreateOnly = true }, "it changes description from first to second"},
		"username":    {func(f *mapping.Field) { f.ForceNew = false }, "it replaces the resource"},
	} {
		rancher := acctest.StandIn(t, standin.Options{Lag: -1})
		tp := trip{sample: samples.Sample{Type: "rancher2_user"}, sdkTypes: withSpoiltTwin(name, c.spoil)}
		user := rancher.Provider().Create("rancher2_user", config)
		found := tp.planners(t, rancher).excess(*user, acctest.With(config, name, "second"))
		acctest.Contains(t, strings.Join(found, "\n"), c.want)
	}
}
