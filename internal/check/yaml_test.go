package check_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	yamlv2 "go.yaml.in/yaml/v2"

	"terraform-provider-rancher2/internal/check"
)

func TestNoPartOfAYAMLTextGoesUnread(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"    a: 1\n  b: 2\n":             "line 2 is no part",
		"  a: 1\n  c: 3\nb: 2\n":         "line 3 is no part",
		"{\"a\":1}\n{\"b\":2}":           "line 2 is no part",
		"{\"a\":1} b":                    "line 1 is no part",
		"a: 1\n---\nb: 2":                "second YAML document at line 3",
		"a: 1\r\n--- # more\r\nb: 2\r\n": "second YAML document at line 3",
		"a: 1\n--- {b: 2}":               "second YAML document at line 2",
		"a: 1\n...\nb: 2":                "line 3",
		"a: 1\nb: 2\na: 3":               `key "a" twice, at lines 1 and 3`,
		"x:\n- a: 1\n  'a': 1":           `key "a" twice, at lines 2 and 3`,
		`{"a": 1, "a": 2}`:               `key "a" twice`,
		"yes: 1\non: 2":                  `key "on" twice`,
		"1: a\n\"1\": b":                 `key "1" twice`,
	} {
		if err := check.YAML(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
	if err := check.StringMap(`{"a": "1", "a": "2"}`); err == nil || !strings.Contains(err.Error(), `key "a" twice`) {
		t.Errorf("a JSON object with a key twice gives %v", err)
	}
}

func TestWhatAddsNothingToAYAMLText(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"---\n# c\n---\na: 1", "%YAML 1.1\n---\na: 1", "a: 1\n---\n", "a: 1\n...\n", "{}\n---\na: 1", "\ufeffa: 1\r\n", "  ---\n  a: 1\n  ---\n",
		"<<: {a: 2}\na: 1", "<<: {}\n<<: {a: 1}",
	} {
		if !check.SameYAML(text, "a: 1") {
			t.Errorf("%q is not the same as `a: 1`: %v", text, check.YAML(text))
		}
	}
	if !check.SameYAML("a: |\n  x\n  ---\n  y\n", `{"a": "x\n---\ny\n"}`) {
		t.Error("a block scalar is split")
	}
}

func TestAManifestIsHeldToTheLimitsAlone(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"a: " + strings.Repeat("x", 5<<20):                                              "limit of 4 MiB",
		strings.Repeat("[", 1_000_000):                                                  "limit of 200 levels",
		"a: 1\na: 2\n---\n" + strings.Repeat("[", 300) + strings.Repeat("]", 300):       "limit of 200 levels",
		"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [*a, *a]\n---\nc: &c [x]\nd: *c":  "",
		"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [*a, *a, *a, *a]\n---\nc: 1\nd: ": "aliases",
		"{\"a\":1}\n{\"b\":2}":                                                          "",
	} {
		if err := check.Manifest(text); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gives %v, want %q", text, err, want)
		}
	}
}

// documentsOf is the library's own reading of a text, to its last byte. Ok is false if it stops short.
func documentsOf(text string) (documents []any, ok bool) {
	for decoder := yamlv2.NewDecoder(strings.NewReader(check.Dedent(text))); ; {
		var document any
		if err := decoder.Decode(&document); err != nil {
			return documents, errors.Is(err, io.EOF)
		}
		if document != nil {
			documents = append(documents, document)
		}
	}
}

func TestTextsThatAreTheSameDecodeToTheSameDocuments(t *testing.T) {
	t.Parallel()
	lines := []string{
		"a: 1", "a: 2", "b: 1", "  b: 1", "    a: 1", "c:", "c: |", "  ---", "---", "--- # c", "...", "# c", "", `{"a":1}`, `{"b":2}`, `{"b":3}`, "- a", "%YAML 1.1",
	}
	random, same := rand.New(rand.NewPCG(1, 2)), 0
	for range 5_000 {
		one := make([]string, 1+random.IntN(5))
		for i := range one {
			one[i] = lines[random.IntN(len(lines))]
		}
		other := append([]string{}, one...)
		other[random.IntN(len(other))] = lines[random.IntN(len(lines))]
		a, b := strings.Join(one, "\n")+"\n", strings.Join(other, []string{"\n", "\r\n"}[random.IntN(2)])+"\n"
		if a == b || !check.SameManifest(a, b) && !check.SameYAML(a, b) {
			continue
		}
		same++
		x, wholeX := documentsOf(a)
		y, wholeY := documentsOf(b)
		if !wholeX || !wholeY || !reflect.DeepEqual(x, y) {
			t.Fatalf("%q and %q are called the same, and decode to %v and %v", a, b, x, y)
		}
	}
	if same < 100 {
		t.Errorf("only %d pairs were the same", same)
	}
}
