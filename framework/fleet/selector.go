package fleet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
)

func selector(description string) schema.Block {
	operator := fw.Required("One of `In`, `NotIn`, `Exists` and `DoesNotExist`.")
	operator.Validators = append(operator.Validators, fw.OneOf("In", "NotIn", "Exists", "DoesNotExist"))
	return fw.Block(description, map[string]schema.Attribute{
		"match_labels": schema.MapAttribute{
			Description: "Labels that must all be there, with these values. Unset by default.",
			Optional:    true, ElementType: types.StringType, Validators: []validator.Map{fw.Check(check.LabelValue)},
		},
	}, map[string]schema.Block{
		"match_expressions": fw.Blocks("A test of one label, which must pass too.", map[string]schema.Attribute{
			"key":      fw.Required("Key of the label.", check.LabelKey),
			"operator": operator,
			"values": schema.ListAttribute{
				Description: "Values for `In` and `NotIn`. Unset by default.",
				Optional:    true, ElementType: types.StringType,
				Validators: []validator.List{fw.Check(check.LabelValue)},
			},
		}, nil),
	})
}

type selectorModel struct {
	MatchLabels      types.Map `tfsdk:"match_labels"`
	MatchExpressions []struct {
		Key      types.String `tfsdk:"key"`
		Operator types.String `tfsdk:"operator"`
		Values   types.List   `tfsdk:"values"`
	} `tfsdk:"match_expressions"`
}

// validateSelector refuses what Kubernetes would store and Fleet could not evaluate.
func validateSelector(config mapping.Values, path string) (problems mapping.Problems) {
	path += ".0"
	problems = validateLabelKeys(config, path+".match_labels")
	for i, expression := range config.Objects(path + ".match_expressions") {
		at, operator := fmt.Sprint(path, ".match_expressions.", i, ".values"), expression.String("operator")
		compares := strings.HasSuffix(strings.ToLower(operator), "in")
		switch {
		case compares && wire.IsZero(expression["values"]):
			problems = append(problems, invalid(at, "The operator "+operator+" needs at least one value.")...)
		case !compares && operator != "" && len(expression.Strings("values")) > 0:
			problems = append(problems,
				invalid(at, "The operator "+operator+" takes no values: remove them, or use In or NotIn.")...)
		}
	}
	return problems
}

func validateLabelKeys(config mapping.Values, path string) (problems mapping.Problems) {
	for _, key := range slices.Sorted(maps.Keys(config.Object(path))) {
		if err := check.LabelKey(key); err != nil {
			problems = append(problems, invalid(path, fmt.Sprintf("Each key of %s %v.", lastName(path), err))...)
		}
	}
	return problems
}
