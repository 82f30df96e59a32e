package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

// maxObjectsBytes is about three times the largest add-ons, such as kube-prometheus with its definitions.
// Terraform sends the text several times in one message, whose size it limits.
const maxObjectsBytes = 16 << 20

// KubernetesObjects reads any number of YAML or JSON documents, and returns their objects with each list taken apart.
// Each object passes the rules of KubernetesObject, and then more. The error quotes no value that could be a secret.
func KubernetesObjects(text string, more func(wire.Object) error) ([]wire.Object, error) {
	if len(text) > maxObjectsBytes {
		return nil, fmt.Errorf("is larger than the limit of %d MiB: split it into several sets", maxObjectsBytes>>20)
	}
	documents, err := decodeDocuments(text, maxObjectsBytes)
	if err != nil {
		return nil, err
	}
	var objects []wire.Object
	for _, d := range documents {
		var value any
		decoder := json.NewDecoder(strings.NewReader(string(d.json)))
		decoder.UseNumber()
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		items, err := objectsIn(value)
		if err != nil {
			return nil, fmt.Errorf("has a document at line %d that %w", d.line, err)
		}
		for i, object := range items {
			if err := kubernetesObject(object); err != nil {
				return nil, fmt.Errorf("has an object at %s that %w", position(d.line, i, len(items)), err)
			}
			if err := errors.Join(secretFields(object), more(object)); err != nil {
				return nil, fmt.Errorf("has an object at %s that %w", position(d.line, i, len(items)), err)
			}
		}
		objects = append(objects, items...)
	}
	return objects, nil
}

func position(line, index, count int) string {
	if count == 1 {
		return fmt.Sprint("line ", line)
	}
	return fmt.Sprintf("item %d of the list at line %d", index, line)
}

// objectsIn returns the object that a value is, or the objects of a List kind or of a plain list.
func objectsIn(value any) (objects []wire.Object, err error) {
	object, items := wire.AsObject(value), wire.AsList(value)
	itemKind, isList := strings.CutSuffix(object.String("kind"), "List")
	_, hasItems := object["items"]
	switch {
	case value == nil, object != nil && len(object) == 0:
		return nil, nil
	case isList && hasItems && (object["items"] == nil || wire.AsList(object["items"]) != nil):
		items = wire.AsList(object["items"])
	case object != nil:
		return []wire.Object{object}, nil
	case items == nil:
		return nil, errors.New("is a single value, and no Kubernetes object. " +
			"To apply a file, pass its text, as with file()")
	}
	for _, item := range items {
		// The items of a typed list, as Kubernetes returns one, do not say what they are.
		if inner := wire.AsObject(item); inner != nil && itemKind != "" && inner["kind"] == nil {
			inner["kind"], inner["apiVersion"] = itemKind, object["apiVersion"]
		}
		inner, err := objectsIn(item)
		if err != nil {
			return nil, fmt.Errorf("has an item that %w", err)
		}
		objects = append(objects, inner...)
	}
	return objects, nil
}

// secretFields refuses a Secret with values in any other place than data and stringData, where a plan would show them.
func secretFields(object wire.Object) error {
	if object["apiVersion"] != "v1" || !strings.EqualFold(object.String("kind"), "Secret") {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch key {
		case "apiVersion", "kind", "metadata", "type", "immutable":
		case "data", "stringData":
			if object[key] != nil && object.Object(key) == nil {
				return fmt.Errorf("is a Secret whose %s is not a map of keys to values: write it as `key: value` lines",
					key)
			}
		default:
			return fmt.Errorf("is a Secret with the unknown field %q. Its values belong under data or stringData", key)
		}
	}
	return nil
}
