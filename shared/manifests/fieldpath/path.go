// Package fieldpath names fields of a Kubernetes object, as `ignore_fields` and `wait_for` do.
//
// A path is a series of steps:
//
//	spec.replicas                                a key
//	metadata.annotations["example.com/owner"]    a key with dots or brackets in it
//	spec.ports[0]                                an item of a list, by its position
//	spec.containers[name=web]                    the items that have this value at this key
//	spec.containers[*]                           every item of a list, or every value of a map
package fieldpath

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

// Path is a parsed path. It may match several fields of an object, or none.
type Path struct {
	text  string
	steps []step
}

type stepKind int

const (
	byKey stepKind = iota
	byIndex
	byValue
	everything
)

type step struct {
	kind       stepKind
	key, value string
	index      int
}

var (
	plainKey  = regexp.MustCompile(`^\.([^.\[\]\s"'*]+)`)
	quotedKey = regexp.MustCompile(`^\.?\[(?:"([^"]+)"|'([^']+)')\]`)
	position  = regexp.MustCompile(`^\[(\d{1,6})\]`)
	selector  = regexp.MustCompile(`^\[\s*([\w-]+)\s*=\s*["']?([^\]"'=]+?)["']?\s*\]`)
	wildcard  = regexp.MustCompile(`^(?:\[\*\]|\.\*)`)
)

// Parse reads a path, which may start with a dot as in kubectl. Its error completes a sentence about the argument.
func Parse(text string) (Path, error) {
	path := Path{text: strings.TrimPrefix(strings.TrimSpace(text), ".")}
	if path.text == "" {
		return Path{}, errors.New("must be a path such as spec.replicas, and is empty")
	}
	for rest := "." + path.text; rest != ""; {
		next, length := parseStep(rest)
		if length == 0 {
			return Path{}, fmt.Errorf(`must be a path such as spec.containers[*].image or `+
				`metadata.annotations["example.com/key"], and %q cannot be read from %q on`, path.text, rest)
		}
		path.steps, rest = append(path.steps, next), rest[length:]
	}
	return path, nil
}

// parseStep returns the first step of a text and its length, which is 0 if the text does not start with a step.
func parseStep(text string) (step, int) {
	if match := plainKey.FindStringSubmatch(text); match != nil {
		return step{kind: byKey, key: match[1]}, len(match[0])
	}
	if match := quotedKey.FindStringSubmatch(text); match != nil {
		return step{kind: byKey, key: match[1] + match[2]}, len(match[0])
	}
	if match := position.FindStringSubmatch(text); match != nil {
		index, _ := strconv.Atoi(match[1]) // The pattern allows only a few digits.
		return step{kind: byIndex, index: index}, len(match[0])
	}
	if match := selector.FindStringSubmatch(text); match != nil {
		return step{kind: byValue, key: match[1], value: match[2]}, len(match[0])
	}
	return step{kind: everything}, len(wildcard.FindString(text))
}

func (p Path) String() string { return p.text }

// Touches reports whether the path is the field with these keys, holds that field, or lies inside it.
func (p Path) Touches(keys ...string) bool {
	for i, s := range p.steps[:min(len(p.steps), len(keys))] {
		if s.kind != everything && (s.kind != byKey || s.key != keys[i]) {
			return false
		}
	}
	return true
}

// Values returns the values that the path matches in an object.
func (p Path) Values(object wire.Object) []any {
	found := []any{object}
	for _, s := range p.steps {
		var inner []any
		for _, value := range found {
			members := wire.AsObject(value)
			for _, key := range s.keysOf(members) {
				inner = append(inner, members[key])
			}
			for i, item := range wire.AsList(value) {
				if s.selects(i, item) {
					inner = append(inner, item)
				}
			}
		}
		found = slices.DeleteFunc(inner, func(value any) bool { return value == nil })
	}
	return found
}

// keysOf returns the keys that a step selects in any of some maps.
func (s step) keysOf(objects ...wire.Object) (keys []string) {
	if s.kind == byKey {
		return []string{s.key}
	}
	if s.kind == everything {
		for _, object := range objects {
			keys = slices.AppendSeq(keys, maps.Keys(object))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// selects reports whether a step matches an item of a list.
func (s step) selects(index int, item any) bool {
	switch s.kind {
	case byIndex:
		return index == s.index
	case byValue:
		return wire.AsString(wire.AsObject(item)[s.key]) == s.value
	case byKey:
		// Terraform's own paths give a position as ".0".
		return s.key == strconv.Itoa(index)
	default:
		return true
	}
}
