package mapping_test

import (
	"errors"
	"math/big"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/internal/mapping"
)

// Terraform's own library is the judge of both directions.
func TestPackingLosesNothing(t *testing.T) {
	t.Parallel()
	texts, list := tftypes.Map{ElementType: tftypes.String}, tftypes.List{ElementType: tftypes.Number}
	ty := tftypes.Object{AttributeTypes: map[string]tftypes.Type{"map": texts, "none": texts, "later": list, "numbers": list, "empty": list, "flag": tftypes.Bool}}
	tenth, _, _ := big.ParseFloat("0.1", 10, 512, big.ToNearestEven)
	number := func(n any) tftypes.Value { return tftypes.NewValue(tftypes.Number, n) }
	value := tftypes.NewValue(ty, map[string]tftypes.Value{
		"map": tftypes.NewValue(texts, map[string]tftypes.Value{
			"null": tftypes.NewValue(tftypes.String, nil), "later": tftypes.NewValue(tftypes.String, tftypes.UnknownValue), "text": tftypes.NewValue(tftypes.String, " é\n"),
		}),
		"none": tftypes.NewValue(texts, nil), "later": tftypes.NewValue(list, tftypes.UnknownValue), "empty": tftypes.NewValue(list, []tftypes.Value{}),
		"numbers": tftypes.NewValue(list, []tftypes.Value{number(0), number(-300), number(int64(1) << 53), number(1.5), number(tenth)}),
		"flag":    tftypes.NewValue(tftypes.Bool, false),
	})
	sent, err := tfprotov6.NewDynamicValue(ty, value)
	raw, unpackErr := mapping.Unpack(sent.MsgPack)
	packed, packErr := mapping.Pack(raw)
	back, backErr := tfprotov6.DynamicValue{MsgPack: packed}.Unmarshal(ty)
	if err := errors.Join(err, unpackErr, packErr, backErr); err != nil || !back.Equal(value) {
		t.Errorf("got %v, %v, want %v", back, err, value)
	}
	if mapping.Known(raw["map"]) || !mapping.Known(raw["numbers"]) || raw.Get("numbers.1") != -300 {
		t.Errorf("unpacked as %#v", raw)
	}
}
