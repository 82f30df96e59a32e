package standin

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// object is a decoded JSON object. Stored ones hold only JSON's own Go types: save sees to that.
type object = map[string]any

// at returns the value under a path of keys, or nil.
func at(o object, path ...string) any {
	var value any = o
	for _, key := range path {
		parent, _ := value.(object)
		value = parent[key]
	}
	return value
}

func text(o object, path ...string) string {
	s, _ := at(o, path...).(string)
	return s
}

func flag(o object, path ...string) bool {
	b, _ := at(o, path...).(bool)
	return b
}

func number(o object, path ...string) int64 {
	n, _ := normal(at(o, path...)).(float64)
	return int64(n)
}

// child returns the object under a path, or nil.
func child(o object, path ...string) object {
	c, _ := at(o, path...).(object)
	return c
}

// ensure returns the object under a path, making it where it is missing.
func ensure(o object, path ...string) object {
	for _, key := range path {
		next := child(o, key)
		if next == nil {
			next = object{}
			o[key] = next
		}
		o = next
	}
	return o
}

func items(o object, path ...string) []any {
	list, _ := at(o, path...).([]any)
	return list
}

// children returns the objects in the list under a path.
func children(o object, path ...string) []object { return itemsOf[object](o, path) }

// texts returns the strings in the list under a path.
func texts(o object, path ...string) []string { return itemsOf[string](o, path) }

func itemsOf[T any](o object, path []string) []T {
	var out []T
	for _, item := range items(o, path...) {
		if typed, ok := item.(T); ok {
			out = append(out, typed)
		}
	}
	return out
}

func clone(o object) object {
	if o == nil {
		return nil
	}
	out := make(object, len(o))
	for key, value := range o {
		out[key] = normal(value)
	}
	return out
}

// normal copies a value deeply, turning it into what encoding/json would have decoded.
func normal(value any) any {
	switch v := value.(type) {
	case nil, string, bool, float64:
		return v
	case int:
		return float64(v)
	case int64:
		return float64(v)
	case object:
		if v == nil {
			return nil
		}
		return clone(v)
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = normal(item)
		}
		return out
	}
	var out any
	encoded, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(encoded, &out)
	}
	if err != nil {
		panic(fmt.Sprintf("standin: a stored %T is not JSON: %v", value, err))
	}
	return out
}

// prune deletes a dotted path, looking into every element of the lists on the way.
func prune(value any, path string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			prune(item, path)
		}
	case object:
		if key, rest, nested := strings.Cut(path, "."); nested {
			prune(v[key], rest)
		} else {
			delete(v, key)
		}
	}
}

// setCondition sets a condition in o's "conditions" list and returns it. The time is left out when empty.
func setCondition(o object, name, status, time string) object {
	conditions := children(o, "conditions")
	condition := object{"type": name}
	if i := slices.IndexFunc(conditions, func(c object) bool { return c["type"] == name }); i >= 0 {
		condition = conditions[i]
	} else {
		o["conditions"] = append(items(o, "conditions"), condition)
	}
	condition["status"] = status
	if time != "" {
		condition["lastUpdateTime"] = time
	}
	return condition
}
