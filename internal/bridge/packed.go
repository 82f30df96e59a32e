package bridge

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/vmihailenco/msgpack/v5"
)

// object is a state or a configuration with its attributes still packed.
// Reading one this way needs no schema, which Terraform often spares a provider from building.
type object map[string]msgpack.RawMessage

// unpack returns nil for a null.
func unpack(packed *tfprotov6.DynamicValue) (o object, err error) {
	if packed != nil && len(packed.MsgPack) > 0 {
		err = msgpack.Unmarshal(packed.MsgPack, &o)
	}
	return o, err
}

// text is empty for a string that is null or unknown.
func (o object) text(name string) (text string) {
	_ = msgpack.Unmarshal(o[name], &text)
	return text
}

// with returns the object packed again, with other values for some attributes.
func (o object) with(changes map[string]any) (*tfprotov6.DynamicValue, error) {
	all := map[string]any{}
	for name, packed := range o {
		// The library reads a null as no bytes.
		if all[name] = nil; len(packed) > 0 {
			all[name] = packed
		}
		if value, changed := changes[name]; changed {
			all[name] = value
		}
	}
	packed, err := msgpack.Marshal(all)
	return &tfprotov6.DynamicValue{MsgPack: packed}, err
}
