package lifecycle_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"testing"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/test/kit/acctest"
)

func stored() mapping.Raw {
	return mapping.Raw{"id": "the-id", "name": "ann", "note": "old", "realm": "eu", "password": nil, "revision": "1"}
}

// plan plans the stored account with some arguments changed, and a differ that takes the settled values as they are.
func plan(t *testing.T, of lifecycle.Type, changes mapping.Raw) (planned lifecycle.Planned, changed []string) {
	t.Helper()
	config := mapping.Raw{"name": "ann", "note": "old", "realm": "eu"}
	maps.Copy(config, changes)
	req := lifecycle.Request{Prior: stored(), Config: config, Plan: of.Propose(stored(), config, true)}
	planned = of.PlanChange(t.Context(), shared.New(), req, func(settled mapping.Raw) (mapping.Raw, bool, error) {
		return settled.Clone(), false, nil
	})
	for _, name := range of.Fields.Names() {
		if planned.State[name] != stored()[name] {
			changed = append(changed, name)
		}
	}
	return planned, changed
}

func TestOnlyARealChangeIsPlannedAndMakesAVolatileValueUnknown(t *testing.T) {
	t.Parallel()
	_, changed := plan(t, account(&store{}), mapping.Raw{"name": "ann\n", "password": ""})
	acctest.Equal(t, "what other spellings change", changed, nil)

	planned, changed := plan(t, account(&store{}), mapping.Raw{"note": "new"})
	acctest.Equal(t, "what a new note changes", changed, []string{"note", "revision"})
	acctest.Equal(t, "whether the revision is known", mapping.Known(planned.State["revision"]), false)
}

func TestAChangeThatRancherIgnoresIsAWarningAndNoPlan(t *testing.T) {
	t.Parallel()
	planned, changed := plan(t, account(&store{}), mapping.Raw{"realm": "us"})
	acctest.Equal(t, "the changes and whether it fails", []any{len(changed), planned.Problems.Failed()}, []any{0, false})
	acctest.Contains(t, fmt.Sprint(planned.Problems), "Rancher ignores a change to realm")
}

func TestAPlanHookKeepsSetsAndRefuses(t *testing.T) {
	t.Parallel()
	with := func(hook func(*lifecycle.Plan) error) lifecycle.Type {
		of := account(&store{})
		of.Plan = func(_ context.Context, p *lifecycle.Plan) error { return hook(p) }
		return of
	}
	_, changed := plan(t, with(func(p *lifecycle.Plan) error {
		before := p.Changes("note")
		p.Keep("note")
		acctest.Equal(t, "Changes before and after Keep", []bool{before, p.Changes("note")}, []bool{true, false})
		return nil
	}), mapping.Raw{"note": "new"})
	acctest.Equal(t, "the changes after Keep", changed, nil)

	_, changed = plan(t, with(func(p *lifecycle.Plan) error {
		p.Set("revision", mapping.Unknown{})
		return nil
	}), nil)
	acctest.Equal(t, "the changes after Set", changed, []string{"revision"})

	planned, _ := plan(t, with(func(*lifecycle.Plan) error { return errors.New("it is too late") }), nil)
	acctest.Equal(t, "whether a refused plan has a state", planned.State != nil, false)
	acctest.Contains(t, fmt.Sprint(planned.Problems), `Cannot plan rancher2_account "the-id"`, "too late")
}

func TestPlanDestroySeesADestroyAndAReplacementOnly(t *testing.T) {
	t.Parallel()
	of := account(&store{})
	of.Plan = func(_ context.Context, p *lifecycle.Plan) error {
		p.Replace("password")
		return nil
	}
	of.PlanDestroy = func(_ context.Context, call *lifecycle.Call) error {
		return fmt.Errorf("the account %s is in use", call.Prior.String("name"))
	}
	update, _ := plan(t, of, mapping.Raw{"note": "new"})
	acctest.Equal(t, "the problems of an update", len(update.Problems), 0)

	replacement, _ := plan(t, of, mapping.Raw{"password_wo": "new", "password_wo_version": 1})
	acctest.Equal(t, "what replaces it", replacement.Replacing, []string{"password", "password_wo_version"})
	acctest.Contains(t, fmt.Sprint(replacement.Problems), "ann is in use")

	destroy := of.PlanChange(t.Context(), shared.New(), lifecycle.Request{Prior: stored()}, nil)
	acctest.Contains(t, fmt.Sprint(destroy.Problems), "Cannot destroy rancher2_account", "ann is in use")
}
