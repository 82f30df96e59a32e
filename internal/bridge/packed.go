package bridge

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/vmihailenco/msgpack/v5"
)

// object is a state or a configuration whose attributes are still encoded. Reading one in this way needs no schema,
// which the provider often has not built, because Terraform has it cached.
type object map[string]msgpack.RawMessage

// unpack returns nil for a null.
func unpack(packed *tfprotov6.DynamicValue) (o object, err error) {
	if packed != nil && len(packed.MsgPack) > 0 {
		err = msgpack.Unmarshal(packed.MsgPack, &o)
	}
	return o, err
}

// text returns a string attribute, or "" if it is null or unknown.
func (o object) text(name string) (text string) {
	_ = msgpack.Unmarshal(o[name], &text)
	return text
}

// with returns the object packed again, with other values for some attributes.
func (o object) with(changes map[string]any) (*tfprotov6.DynamicValue, error) {
	all := map[string]any{}
	for name, packed := range o {
		// The library reads a null as no bytes.
		all[name] = nil
		if len(packed) > 0 {
			all[name] = packed
		}
		if value, changed := changes[name]; changed {
			all[name] = value
		}
	}
	packed, err := msgpack.Marshal(all)
	return &tfprotov6.DynamicValue{MsgPack: packed}, err
}
