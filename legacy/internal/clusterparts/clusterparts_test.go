package clusterparts

import (
	"testing"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

func TestOnlyAWriteOnlyVariableLeavesTheNodeCommands(t *testing.T) {
	t.Parallel()
	token := mapping.Values{
		"node_command":         `curl x | PROXY="http://me:secret@proxy" NO_PROXY="localhost" sh -s -`,
		"windows_node_command": `$env:PROXY="http://me:secret@proxy"; curl.exe x`,
	}
	cluster := mapping.Values{"agent_env_vars": []any{
		map[string]any{"name": "PROXY", "value_wo_version": 1},
		map[string]any{"name": "NO_PROXY", "value": "localhost"},
	}}
	equal(t, "whether the commands change", hideVariables(token, cluster), true)
	equal(t, "the commands", token, mapping.Values{
		"node_command":         `curl x | PROXY="$PROXY" NO_PROXY="localhost" sh -s -`,
		"windows_node_command": `$env:PROXY="$env:PROXY"; curl.exe x`,
	})
	equal(t, "whether they change again", hideVariables(token, cluster), false)
}

func TestAnAffinityIsTheSameWithoutWhatRancherAdds(t *testing.T) {
	t.Parallel()
	const configured = "nodeAffinity: {terms: [{key: a}]}"
	const stored = `{"type": "/v3/schemas/affinity", "podAffinity": null, "nodeAffinity": {"terms": [{"key": "a", "values": []}]}}`
	equal(t, "whether Rancher's is the same", sameAffinity(configured, stored), true)
	equal(t, "whether another is the same", sameAffinity(configured, "nodeAffinity: {terms: [{key: b}]}"), false)
}

func TestOneOfTheExclusiveBlocksIsRequired(t *testing.T) {
	t.Parallel()
	blocks := Exclusive(fields.Object{"aks": fields.Block("", nil), "eks": fields.Block("", nil)})
	equal(t, "the conflicts of aks", blocks["aks"].Spec.ConflictsWith, []string{"eks"})
	fails := func(eks any) bool { return RequireOne(blocks)(mapping.Values{"eks": eks}).Failed() }
	equal(t, "whether none, one and an unknown one fail",
		[]bool{fails([]any{}), fails([]any{map[string]any{}}), fails(mapping.Unknown{})}, []bool{true, false, false})
}

func TestFillKeepsWhatTheObjectHas(t *testing.T) {
	t.Parallel()
	object := wire.Object{"a": false, "inner": map[string]any{"b": 1}}
	Fill(object, wire.Object{"a": true, "inner": map[string]any{"b": 2, "c": 3}, "d": 4})
	equal(t, "the object", object, wire.Object{"a": false, "inner": wire.Object{"b": 1, "c": 3}, "d": 4})
}

// equal stands in for acctest.Equal, whose package imports this one.
func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !wire.SameJSON(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
