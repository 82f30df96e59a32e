package check

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

const (
	// maxYAMLBytes is above what Kubernetes stores in one object.
	maxYAMLBytes = 4 << 20
	maxYAMLDepth = 200
)

type (
	limitError     struct{ error }
	duplicateError struct{ error }
)

var (
	errTooLarge = limitError{
		fmt.Errorf("is larger than the limit of %d MiB for a YAML text: make it smaller", maxYAMLBytes>>20),
	}
	errTooDeep = limitError{fmt.Errorf("is nested deeper than the limit of %d levels: flatten the document",
		maxYAMLDepth)}
	errTooManyAliases = limitError{
		fmt.Errorf("has YAML aliases that expand to more than %d MiB in all, or to more than 100 times the "+
			"document's own values: use fewer aliases (*name), or smaller anchors (&name)", maxYAMLBytes>>20),
	}
)

// document is one of a stream, as the JSON that Rancher makes of it.
type document struct {
	json []byte
	line int
}

// decodeStream returns the documents of a text that are not empty. Version 3 of the YAML library gives their structure,
// before any alias is expanded. Version 2 gives their values, since Rancher and Helm use that version.
func decodeStream(text string) ([]document, error) {
	if len(text) > maxYAMLBytes {
		return nil, errTooLarge
	}
	return decodeDocuments(text, maxYAMLBytes)
}

// decodeDocuments is decodeStream for a caller that has its own limit on the text, with its aliases expanded.
func decodeDocuments(text string, limit int) ([]document, error) {
	text = Dedent(text)
	shapes, values := yamlv3.NewDecoder(strings.NewReader(text)), yamlv2.NewDecoder(strings.NewReader(text))
	var documents []document
	s := survey{anchors: map[*yamlv3.Node]extent{}}
	for {
		var shape yamlv3.Node
		if err := shapes.Decode(&shape); errors.Is(err, io.EOF) {
			return documents, s.duplicate
		} else if err != nil {
			return nil, explainYAML(err)
		}
		e := s.measure(&shape)
		s.total += e.size
		switch {
		case e.depth > maxYAMLDepth+1:
			return nil, errTooDeep
		case (e.size > maxYAMLBytes || s.total > limit) && len(s.anchors) > 0:
			return nil, errTooManyAliases
		}
		encoded, err := nextAsJSON(values)
		if err != nil {
			return nil, explainYAML(err)
		}
		if string(encoded) != "null" {
			documents = append(documents, document{encoded, shape.Content[0].Line})
		}
	}
}

func nextAsJSON(values *yamlv2.Decoder) ([]byte, error) {
	var value any
	if err := values.Decode(&value); err != nil {
		return nil, err
	}
	alone, err := yamlv2.Marshal(value)
	if err != nil {
		return nil, err
	}
	return yaml.YAMLToJSON(alone)
}

var (
	// quotedInput matches where the YAML library quotes the document, which may hold secrets.
	quotedInput = regexp.MustCompile("(?s)`.*`|'[^']{2,}'|(key|value): .*")
	// strayText is the library's error for what follows a whole document. It counts these lines from 0.
	strayText = regexp.MustCompile(`^yaml: (?:line (\d+): )?did not find expected <document start>`)
)

func explainYAML(err error) error {
	text := err.Error()
	switch {
	case strings.Contains(text, "exceeded max depth"):
		return errTooDeep
	case strings.Contains(text, "excessive aliasing"):
		return errTooManyAliases
	case strayText.MatchString(text):
		before, _ := strconv.Atoi(cmp.Or(strayText.FindStringSubmatch(text)[1], "0"))
		return fmt.Errorf("is not valid YAML: line %d is no part of the document before it. "+
			"If it is indented less than the first line, as when yamlencode() is interpolated into an indented "+
			"heredoc, wrap that call in indent()", before+1)
	default:
		return fmt.Errorf("is not valid YAML: %s",
			quotedInput.ReplaceAllString(strings.TrimPrefix(text, "yaml: "), "..."))
	}
}

// extent is the size and depth of a node with its aliases expanded. The library's own limit counts only the aliases,
// and not the text that they repeat.
type extent struct{ size, depth int }

type survey struct {
	anchors map[*yamlv3.Node]extent
	total   int
	// duplicate is the first key that stands twice in its mapping.
	duplicate error
}

func (s *survey) measure(node *yamlv3.Node) extent {
	if node.Alias != nil {
		// An anchor comes before its aliases.
		return s.anchors[node.Alias]
	}
	e := extent{size: len(node.Value) + 1}
	for _, child := range node.Content {
		inner := s.measure(child)
		e = extent{min(e.size+inner.size, maxYAMLBytes+1), max(e.depth, inner.depth+1)}
	}
	if node.Anchor != "" {
		s.anchors[node] = e
	}
	if node.Kind == yamlv3.MappingNode && s.duplicate == nil {
		s.duplicate = duplicateKey(node)
	}
	return e
}

// resolvable matches the plain keys that YAML 1.1 may read as a boolean or a number, which have several spellings.
var resolvable = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|[-+.\d][\w.+-]*)$`)

func duplicateKey(mapping *yamlv3.Node) error {
	lines := map[string]int{}
	for i := 0; i < len(mapping.Content); i += 2 {
		at := mapping.Content[i]
		key := cmp.Or(at.Alias, at)
		name := key.Value
		resolved := any(nil)
		if key.Style == 0 && resolvable.MatchString(name) && yamlv2.Unmarshal([]byte(name), &resolved) == nil {
			name = fmt.Sprint(resolved)
		}
		if first, twice := lines[name]; twice && key.Kind == yamlv3.ScalarNode && key.Tag != "!!merge" {
			return duplicateError{
				fmt.Errorf("has the key %q twice, at lines %d and %d, so one value would be lost: keep one",
					key.Value, first, at.Line),
			}
		}
		lines[name] = at.Line
	}
	return nil
}
