package identity_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func TestTokenVersionGrowsWithEachRotationAlone(t *testing.T) {
	t.Parallel()
	eachScope(t, func(t *testing.T, r robot, config acctest.Values) {
		token := r.provider.Resource(tokenType)
		acctest.Equal(t, "the planned version", token.Plan(config).Planned["token_version"], acctest.Unknown)
		last := 0
		for _, round := range []string{"1", "2", "3"} {
			config["rotation_triggers"] = map[string]string{"round": round}
			token.Apply(config)
			version := token.State.Int("token_version")
			if version <= last {
				t.Errorf("the version went from %d to %d", last, version)
			}
			config["renew"] = round != "2"
			config["rotate_before"] = round + "m"
			token.Apply(config)
			token.Converged(config)
			acctest.Equal(t, "the version after an update and a refresh", token.State.Int("token_version"), version)
			last = version
		}
	})
}

func TestAStateWithNoTokenVersionGetsOneAndNoChange(t *testing.T) {
	t.Parallel()
	eachScope(t, func(t *testing.T, r robot, config acctest.Values) {
		state := r.provider.Create(tokenType, config).State.Clone()
		delete(state, "token_version")
		updated := r.provider.Load(tokenType, 0, state)
		updated.Apply(acctest.With(config, "renew", false))

		old := r.provider.Load(tokenType, 0, state)
		acctest.Equal(t, "the action with no refresh", old.Plan(config).Action, acctest.NoOp)
		old.Converged(config)
		first := old.State.Int("token_version")
		old.Apply(acctest.With(config, "description", "next"))
		if next := old.State.Int("token_version"); first < 1 || next <= first {
			t.Errorf("the version went from %d to %d", first, next)
		}
	})
}
