package check_test

import (
	"testing"

	"terraform-provider-rancher2/internal/check"
)

func TestAHeredocsIndentationIsNoPartOfYAML(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"\ta: 1\n\tb:\n\t  c: 2\n\t", "  ---\r\n  a: 1\r\n\r\n  b:\r\n    c: 2\r\n", "\n      # why\n  a: 1\n  b: {c: 2}"} {
		if !check.SameYAML(text, `{"a": 1, "b": {"c": 2}}`) {
			t.Errorf("%q: %v", text, check.YAML(text))
		}
	}
	if text := "a: |\n  one\n    two\n"; check.Dedent(text) != text {
		t.Errorf("%q became %q", text, check.Dedent(text))
	}
}
