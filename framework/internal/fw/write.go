package fw

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared"
)

// Writer applies to Rancher's object what differs between the prior and the
// planned values, and nothing else: all that the user did not change stays.
type Writer struct {
	Object shared.Object
	// Fresh is true when the object does not exist yet, so that every value is written.
	Fresh bool

	merges bool
	record *applied.Record
}

// Wire is what is particular about how Rancher takes a value.
type Wire struct {
	// Hidden is for what Rancher never returns, which every write must carry.
	Hidden bool
	// OmitEmpty is for what Rancher refuses when empty, and ClearsToNull for what only null clears.
	OmitEmpty, ClearsToNull bool
	// HasDefault sends an empty value, since it overrides a default.
	HasDefault bool
	// Shared is for a block whose object also holds what the schema does not know.
	Shared bool
	// OneOf gives the letter case that Rancher wants.
	OneOf []string
}

// Set writes one attribute at a dotted path. False and 0 are sent; null and other empty values clear.
func (w Writer) Set(path string, prior, planned attr.Value, wire ...Wire) {
	how, value := append(wire, Wire{})[0], plain(planned)
	if planned.IsUnknown() || !w.Fresh && same(prior, planned) && (!how.Hidden || empty(planned) || w.Object.IsRecovered(path)) {
		return
	}
	if _, isMap := planned.(types.Map); isMap && !w.Fresh && !how.Hidden {
		value = map[string]any(shared.ChangedEntries(w.Object.Object(path), shared.AsObject(plain(prior)), shared.AsObject(value)))
	}
	_, isText := value.(string)
	isScalar := !isText && shared.AsString(value) != ""
	if !shared.IsZero(value) || value != nil && !how.OmitEmpty && !how.ClearsToNull && (isScalar || how.HasDefault) {
		w.Object.Set(path, how.spelt(value))
	} else if !empty(prior) {
		w.clear(path, how, plain(coerce(planned, nil)))
	}
}

func (w Writer) clear(path string, how Wire, zero any) {
	switch {
	case !w.merges:
		w.Object.Delete(path)
	case how.OmitEmpty:
	case how.ClearsToNull:
		w.Object.Set(path, nil)
	default:
		w.Object.Set(path, zero)
	}
}

func (how Wire) spelt(value any) any {
	if list, isList := value.([]any); isList {
		for i, item := range list {
			list[i] = how.spelt(shared.AsString(item))
		}
	}
	for _, allowed := range how.OneOf {
		if strings.EqualFold(allowed, shared.AsString(value)) {
			return allowed
		}
	}
	return value
}

// Keys writes `labels` or `annotations`, and leaves Rancher's own alone.
func (w Writer) Keys(path string, prior, planned types.Map) {
	if !planned.IsUnknown() && !planned.Equal(prior) {
		name := path[strings.LastIndexByte(path, '.')+1:]
		w.Object.ChangeKeys(path, texts(prior), w.record.PlanKeys(name, texts(prior), texts(planned)))
	}
}

func texts(value attr.Value) map[string]string {
	return shared.Object{"_": plain(value)}.StringMap("_")
}
