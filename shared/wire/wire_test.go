package wire_test

import (
	"testing"

	"terraform-provider-rancher2/shared/wire"
)

func object(t *testing.T, text string) (o wire.Object) {
	t.Helper()
	if err := o.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestQuantities(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"500m": "1/2", "0.5": "1/2", ".5": "1/2", "+2Ki": "2048", "-1k": "-1000", "1e3": "1000", "1E": "1000000000000000000",
		// These are no quantities, although apimachinery reads some of them.
		"": "", "Mi": "", "-": "", ".": "", "+m": "", "1 Gi": "", "1GB": "", "1gi": "", "1e999999999": "",
	} {
		got := ""
		if amount := wire.Amount(text); amount != nil {
			got = amount.RatString()
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestChangedEntriesKeepWhatOthersChanged(t *testing.T) {
	t.Parallel()
	prior := object(t, `{"kept": 1, "removed": 1, "nested": {"ours": 1, "theirs": 1}}`)
	planned := object(t, `{"kept": 1, "added": 1, "nested": {"ours": 2, "theirs": 1}}`)
	held := object(t, `{"kept": 9, "removed": 1, "new": 9, "nested": {"ours": 1, "theirs": 9}}`)
	want := object(t, `{"kept": 9, "added": 1, "new": 9, "nested": {"ours": 2, "theirs": 9}}`)
	if got := wire.ChangedEntries(held, prior, planned); !wire.SameJSON(got, want) {
		t.Errorf("the entries are %v, want %v", got, want)
	}
}

func TestPathsAndLargeNumbers(t *testing.T) {
	t.Parallel()
	o := object(t, `{"list": [{"n": 9007199254740993}]}`)
	for path, want := range map[string]string{"list.0.n": "9007199254740993", "list.1.n": "", "list.n": "", "other.0": ""} {
		if got := o.Clone().String(path); got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
}
