package standin

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type operation int

const (
	opCreate operation = iota
	opUpdate
	opAction
)

var (
	dnsLabel     = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`)
	dnsSubdomain = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`)
)

// accept passes a body through a v3 schema: it keeps the fields that the operation may write, converted to their types.
func (w *world) accept(root string, s *schema, body object, op operation) (object, *reply) {
	out := object{}
	for _, name := range slices.Sorted(maps.Keys(s.Fields)) {
		f := s.Fields[name]
		allowed := op == opAction || op == opCreate && f.Create || op == opUpdate && f.Update
		if value, sent := body[name]; sent && allowed && (value != nil || f.Nullable || f.Default == nil) {
			converted, refusal := w.convert(root, name, f.Type, value, op)
			if refusal == nil {
				refusal = f.check(name, converted)
			}
			if refusal != nil {
				return nil, refusal
			}
			out[name] = converted
		}
		if op != opCreate {
			continue
		}
		if value, has := out[name]; (!has || value == "") && f.Default != nil {
			out[name] = normal(f.Default)
		}
		_, has := out[name]
		if f.Required && f.Create && (!has || strings.HasPrefix(f.Type, "array[") && len(items(out, name)) == 0) {
			return nil, invalidField("MissingRequired", name, "")
		}
	}
	return out, nil
}

func (f field) check(name string, value any) *reply {
	if list, ok := value.([]any); ok {
		for _, item := range list {
			if item == nil {
				return invalidField("NotNullable", name, "Individual array values can not be null")
			}
			if refusal := f.check(name, item); refusal != nil {
				return refusal
			}
		}
		return nil
	}
	empty := value == nil || value == ""
	n, isNumber := value.(float64)
	switch {
	case empty && !f.Nullable && f.Default == nil:
		return invalidField("NotNullable", name, "")
	case isNumber && f.Min != nil && n < *f.Min:
		return invalidField("MinLimitExceeded", name, "")
	case isNumber && f.Max != nil && n > *f.Max:
		return invalidField("MaxLimitExceeded", name, "")
	case len(f.Options) > 0 && (!empty || !f.Nullable) && !slices.Contains(f.Options, fmt.Sprint(value)):
		return invalidField("InvalidOption", name, "")
	}
	return nil
}

func (w *world) convert(root, name, fieldType string, value any, op operation) (any, *reply) {
	if value == nil {
		return nil, nil
	}
	if element, ok := elementType(fieldType, "array"); ok {
		list, isList := value.([]any)
		if !isList {
			return nil, nil
		}
		out := make([]any, len(list))
		for i, item := range list {
			var refusal *reply
			if out[i], refusal = w.convert(root, name, element, item, op); refusal != nil {
				return nil, refusal
			}
		}
		return out, nil
	}
	element, isMap := elementType(fieldType, "map")
	nested := w.schemas[root][fieldType]
	if !isMap && nested == nil {
		return convertScalar(name, fieldType, value)
	}
	members, isObject := value.(object)
	if !isObject {
		return nil, invalidField("InvalidFormat", name, fmt.Sprintf("Value can not be converted to type %s: %v", fieldType, value))
	}
	if !isMap {
		out, refusal := w.accept(root, nested, members, op)
		if refusal != nil {
			return nil, invalidField("InvalidFormat", name, fmt.Sprintf("%s=%s 422: %s", refusal.fieldName, refusal.code, refusal.message))
		}
		return out, nil
	}
	out := object{}
	for key, member := range members {
		var refusal *reply
		if out[key], refusal = w.convert(root, name, element, member, op); refusal != nil {
			return nil, refusal
		}
	}
	return out, nil
}

func convertScalar(name, fieldType string, value any) (any, *reply) {
	// Rancher's v3 API trims every string that it is sent.
	s := strings.TrimSpace(scalarText(value))
	malformed := func(reason string) (any, *reply) {
		detail := fmt.Sprintf("invalid value %s: %s", s, reason)
		return nil, invalidField("InvalidFormat", name, "InvalidFormat 422: "+detail)
	}
	switch fieldType {
	case "json", "intOrString":
		return value, nil
	case "boolean":
		return slices.Contains([]string{"true", "t", "yes", "y"}, strings.ToLower(s)), nil
	case "int", "float":
		n, err := strconv.ParseFloat(s, 64)
		if err != nil {
			return nil, invalidField("InvalidFormat", name, err.Error())
		}
		return n, nil
	case "date":
		if s == "" {
			return nil, nil
		}
	case "base64":
		if _, err := base64.StdEncoding.DecodeString(s); err != nil {
			return nil, failure(400, "BadRequest", "Secret in version \"v1\" cannot be handled as a Secret: %v", err)
		}
	case "dnsLabel":
		if s != "" && !dnsLabel.MatchString(s) {
			return malformed("a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must start and end with an alphanumeric character")
		}
	case "hostname":
		if s != "" && (len(s) > 253 || !dnsSubdomain.MatchString(s)) {
			return malformed("a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start and end with an alphanumeric character")
		}
	}
	return s, nil
}

func scalarText(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// merge applies an update to a stored object. Nested objects merge too; maps and lists are replaced.
func (w *world) merge(root string, s *schema, stored, update object, replace bool) {
	if replace {
		for name, f := range s.Fields {
			if _, sent := update[name]; f.Update && !sent && name != "labels" && name != "annotations" {
				delete(stored, name)
			}
		}
	}
	for name, value := range update {
		nested := w.schemas[root][s.Fields[name].Type]
		switch {
		case value == nil:
			delete(stored, name)
		case nested != nil && child(stored, name) != nil:
			w.merge(root, nested, child(stored, name), child(update, name), replace)
		default:
			stored[name] = value
		}
	}
}

// mergeMetadata replaces labels or annotations, except for the keys that a v3 update cannot touch.
func mergeMetadata(stored, sent object) object {
	out := object{}
	for key, value := range sent {
		if !strings.Contains(key, "cattle.io/") || strings.HasPrefix(key, "field.cattle.io/") && key != creatorAnnotation {
			out[key] = value
		}
	}
	for key, value := range stored {
		if _, set := out[key]; !set && strings.Contains(key, "cattle.io/") {
			out[key] = value
		}
	}
	return out
}
