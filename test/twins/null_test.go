package twins_test

import (
	"testing"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
)

// withoutDefaults is a state from a release that lacked the attributes that the configuration leaves to their defaults.
func withoutDefaults(def lifecycle.Type, state, config acctest.Values) acctest.Values {
	state = state.Clone()
	for name, f := range def.Fields {
		if f.Default != nil && config[name] == nil {
			state[name] = nil
		}
	}
	return state
}

func TestNullInAnOldStateIsTheDefault(t *testing.T) {
	t.Parallel()
	eachWalk(t, func(t *testing.T, def lifecycle.Type, p *acctest.Provider, walk samples.Walk) {
		config := walk.Config(samples.Least)
		made := p.Create(def.Name, config)
		made.Refresh()
		old := p.Load(def.Name, def.SchemaVersion, withoutDefaults(def, made.State, config))
		acctest.Equal(t, "the plan without a refresh", old.Plan(config).Action, acctest.NoOp)
		if def.Fields["labels"].Settable() {
			config["labels"] = map[string]string{"team": "a"}
		}
		old.Apply(config)
		old.Converged(config)
		acctest.Equal(t, "the id", old.ID(), made.ID())
	})
}

// Modules pass "" and {} for what they do not use, and the incumbent then stores null.
func TestEmptyInTheConfigurationAndNullInTheState(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	p := r.Provider()
	id, _ := r.NewUser()
	for typeName, c := range map[string]struct {
		null   string
		config acctest.Values
	}{
		"rancher2_global_role_binding": {"group_principal_id", acctest.Values{"global_role_id": "user", "user_id": id, "group_principal_id": ""}},
		"rancher2_setting":             {"labels", acctest.Values{"name": "ui-brand", "value": "x", "labels": acctest.Values{}}},
	} {
		state := p.Create(typeName, c.config).State
		state[c.null] = nil
		p.Load(typeName, 0, state).Converged(c.config)
	}
}

func TestNullInAListIsRefusedAtPlan(t *testing.T) {
	t.Parallel()
	config := acctest.Values{"name": "t", "defaults": acctest.Values{}, "exemptions": acctest.Values{"usernames": []any{"a", nil}}}
	p, _ := acctest.Configure(t, nil, nil)
	acctest.Contains(t, p.Resource("rancher2_pod_security_admission_configuration_template").Validate(config).Errors(), "null value")
}
