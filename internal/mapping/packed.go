package mapping

import (
	"bytes"
	"fmt"

	"terraform-provider-rancher2/shared/wire"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// Unknown stands for a value that is known only at apply. In a comparison of attributes it equals nothing.
type Unknown struct{}

// MarshalMsgpack implements msgpack.Marshaler, with Terraform's extension for an unknown value.
func (Unknown) MarshalMsgpack() ([]byte, error) { return []byte{msgpcode.FixExt1, 0, 0}, nil }

// Unpack decodes a value of the plugin protocol. That needs no schema, so both halves and the bridge do it alike.
func Unpack(packed []byte) (Raw, error) {
	if len(packed) == 0 {
		return nil, nil
	}
	value, err := unpack(msgpack.NewDecoder(bytes.NewReader(packed)))
	if err != nil {
		return nil, fmt.Errorf("decoding a value from Terraform: %w", err)
	}
	return AsRaw(value), nil
}

func unpack(d *msgpack.Decoder) (any, error) {
	code, err := d.PeekCode()
	switch {
	case err != nil:
		return nil, err
	case msgpcode.IsExt(code):
		return Unknown{}, d.Skip()
	case msgpcode.IsFixedArray(code), code == msgpcode.Array16, code == msgpcode.Array32:
		n, err := d.DecodeArrayLen()
		list := make([]any, max(n, 0))
		for i := 0; i < n && err == nil; i++ {
			list[i], err = unpack(d)
		}
		return list, err
	case msgpcode.IsFixedMap(code), code == msgpcode.Map16, code == msgpcode.Map32:
		n, err := d.DecodeMapLen()
		object := make(map[string]any, max(n, 0))
		for i := 0; i < n && err == nil; i++ {
			var key string
			key, err = d.DecodeString()
			if err == nil {
				object[key], err = unpack(d)
			}
		}
		return object, err
	}
	value, err := d.DecodeInterfaceLoose()
	switch value.(type) {
	case int64, uint64:
		return wire.AsInt(fmt.Sprint(value)), err
	}
	return value, err
}

// Pack is the reverse of Unpack.
func Pack(raw Raw) ([]byte, error) { return msgpack.Marshal(map[string]any(raw)) }

// Known reports whether no part of a value is unknown.
func Known(value any) bool {
	for _, item := range wire.AsList(value) {
		if !Known(item) {
			return false
		}
	}
	for _, item := range wire.AsObject(value) {
		if !Known(item) {
			return false
		}
	}
	return value != Unknown{}
}
