package lifecycle_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
)

// store holds one object. Every operation ends with err, and a create or an update that fails has still written.
type store struct {
	shared.Store
	object wire.Object
	err    error
}

func (*store) Merges() bool          { return false }
func (*store) ID(wire.Object) string { return "the-id" }

func (s *store) Create(_ context.Context, body wire.Object) (wire.Object, error) {
	s.object = body.Clone()
	return s.object.Clone(), s.err
}

func (s *store) Get(context.Context, string) (wire.Object, error) { return s.object.Clone(), s.err }

func (s *store) Update(_ context.Context, _ string, change func(wire.Object) error) (wire.Object, error) {
	err := change(s.object)
	return s.object.Clone(), errors.Join(err, s.err)
}

func (s *store) Delete(context.Context, string) error { return s.err }

func account(s *store) lifecycle.Type {
	fields := mapping.Object{
		"name":     {Required: true, ForceNew: true},
		"note":     {Optional: true},
		"realm":    {Optional: true, CreateOnly: true},
		"password": {Optional: true, Sensitive: true},
		"revision": {Computed: true, Volatile: true},
	}
	return lifecycle.Type{Name: "rancher2_account", Fields: fields.WithWriteOnlyForms(), Behaviour: lifecycle.Behaviour{
		Store:  func(*lifecycle.Call) shared.Store { return s },
		Import: &lifecycle.Import{Form: "<name>"},
	}}.Served()
}

func run(t *testing.T, of lifecycle.Type, op lifecycle.Op, prior, config mapping.Raw) lifecycle.Result {
	t.Helper()
	req := lifecycle.Request{Op: op, Prior: prior, Config: config}
	if config != nil {
		req.Plan = of.Propose(prior, config, true)
	}
	return of.Run(t.Context(), shared.New(), req)
}

func TestACreateSendsTidiedTextAndStoresTheUsersSpelling(t *testing.T) {
	t.Parallel()
	s := &store{}
	result := run(t, account(s), lifecycle.OpCreate, nil, mapping.Raw{"name": "ann\n"})
	acctest.Equal(t, "the object", s.object, wire.Object{"name": "ann"})
	acctest.Equal(t, "the id and the name", []any{result.ID, result.Values["name"]}, []any{"the-id", "ann\n"})
}

func TestAnObjectThatWasMadeIsStoredAlthoughItsCreateFails(t *testing.T) {
	t.Parallel()
	result := run(t, account(&store{err: errors.New("not ready")}), lifecycle.OpCreate, nil, mapping.Raw{"name": "ann"})
	acctest.Equal(t, "the id", result.ID, "the-id")
	acctest.Contains(t, fmt.Sprint(result.Problems), "Cannot create rancher2_account", "ot ready")
}

func TestAnUpdateWritesOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	s := &store{object: wire.Object{"name": "changed outside", "note": "old", "theirs": true}}
	prior := mapping.Raw{"id": "the-id", "name": "ann", "note": "old"}
	run(t, account(s), lifecycle.OpUpdate, prior, mapping.Raw{"name": "ann", "note": "new"})
	acctest.Equal(t, "the object", s.object, wire.Object{"name": "changed outside", "note": "new", "theirs": true})
}

func TestOnlyAnObjectThatIsGoneLeavesTheState(t *testing.T) {
	t.Parallel()
	prior := mapping.Raw{"id": "the-id", "name": "ann"}
	gone := run(t, account(&store{err: shared.ErrGone}), lifecycle.OpRead, prior, nil)
	acctest.Equal(t, "a read of one that is gone", []any{gone.ID, gone.Problems.Failed()}, []any{"", false})

	failed := run(t, account(&store{err: errors.New("timeout")}), lifecycle.OpRead, prior, nil)
	acctest.Equal(t, "a read that fails", []any{failed.ID, failed.Problems.Failed()}, []any{"the-id", true})

	// The object was just read, so what Decode finds missing is something else.
	decoding := account(&store{object: wire.Object{"name": "ann"}})
	decoding.Decode = func(context.Context, *lifecycle.Call, wire.Object, mapping.Values) error { return shared.ErrGone }
	partial := run(t, decoding, lifecycle.OpRead, prior, nil)
	acctest.Equal(t, "a read whose Decode fails", []any{partial.ID, partial.Problems.Failed()}, []any{"the-id", true})

	deleted := run(t, account(&store{err: shared.ErrGone}), lifecycle.OpDelete, prior, nil)
	acctest.Equal(t, "whether the delete of one that is gone fails", deleted.Problems.Failed(), false)
}

func TestAnErrorHoldsNoSecret(t *testing.T) {
	t.Parallel()
	const secret = "hunter2-hunter2"
	for _, config := range []mapping.Raw{
		{"name": "ann", "password": secret},
		{"name": "ann", "password_wo": secret, "password_wo_version": 1},
	} {
		result := run(t, account(&store{err: errors.New("bad password " + secret)}), lifecycle.OpCreate, nil, config)
		if text := fmt.Sprint(result.Problems); !strings.Contains(text, "ad password") || strings.Contains(text, secret) {
			t.Errorf("the error is %s", text)
		}
	}
}

func TestAWriteOnlyValueIsSentWithEachNewVersionAndNeverStored(t *testing.T) {
	t.Parallel()
	s := &store{}
	var state mapping.Raw
	apply := func(op lifecycle.Op, password string, version int) {
		config := mapping.Raw{"name": "ann", "password_wo": password, "password_wo_version": version}
		result := run(t, account(s), op, state, config)
		acctest.Equal(t, "the stored secrets", result.Values.String("password")+result.Values.String("password_wo"), "")
		state = mapping.Raw(result.Values)
		state["id"] = result.ID
	}
	apply(lifecycle.OpCreate, "first", 1)
	apply(lifecycle.OpUpdate, "second", 1)
	acctest.Equal(t, "the password at the same version", s.object["password"], "first")
	apply(lifecycle.OpUpdate, "second", 2)
	acctest.Equal(t, "the password at a new version", s.object["password"], "second")
	acctest.Equal(t, "the password after a refresh", run(t, account(s), lifecycle.OpRead, state, nil).Values.String("password"), "")
}

func TestAWriteOnlyValueWithNoVersionIsSentOnlyAtCreation(t *testing.T) {
	t.Parallel()
	s := &store{}
	of := account(s)
	maps.Copy(of.Fields, mapping.WriteOnly{For: "password", VersionOptional: true}.Fields())
	config := mapping.Raw{"name": "ann", "password_wo": "first"}
	acctest.Equal(t, "the problems of the configuration", len(of.CheckConfig(config)), 0)
	acctest.Contains(t, fmt.Sprint(account(s).CheckConfig(config)), "Set password_wo_version to 1")

	created := run(t, of, lifecycle.OpCreate, nil, config)
	acctest.Equal(t, "the stored password", created.Values.String("password"), "")
	run(t, of, lifecycle.OpUpdate, mapping.Raw{"id": "the-id", "name": "ann"}, mapping.Raw{"name": "ann", "password_wo": "second"})
	acctest.Equal(t, "the password", s.object["password"], "first")
}

func TestAnImportIDIsTrimmedAndNeverQuoted(t *testing.T) {
	t.Parallel()
	of := account(&store{})
	id, _, err := of.Adopt(t.Context(), " ann\n")
	acctest.Must(t, err)
	acctest.Equal(t, "the id", id, "ann")

	of.Import.Parse = func(string) (string, mapping.Values, bool) { return "", nil, false }
	_, _, err = of.Adopt(t.Context(), "token:secret")
	if err == nil || !strings.Contains(err.Error(), "<name>") || strings.Contains(err.Error(), "token:secret") {
		t.Errorf("the error is %v", err)
	}
}
