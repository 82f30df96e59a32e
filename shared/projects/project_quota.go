package projects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

// errBelowUse has the words of Rancher's own refusal.
var errBelowUse = errors.New("is below the used limit")

// checkQuotas makes the checks that the v3 API makes of a project's two quotas. A patch of one quota bypasses those.
func checkQuotas(project wire.Object) error {
	limit, byDefault := amountsOf(project.Object(projectQuota+".limit")),
		amountsOf(project.Object(defaultQuota+".limit"))
	limited, given := slices.Sorted(maps.Keys(limit)), slices.Sorted(maps.Keys(byDefault))
	if !slices.Equal(limited, given) {
		return fmt.Errorf("project_limit and namespace_default_limit must limit the same resources, but the first "+
			"sets %q and the second sets %q. Set each resource in both blocks, or in neither",
			argumentNames(limited), argumentNames(given))
	}
	if over := exceeding(byDefault, limit, project.Object(defaultQuota+".limit")); over != "" {
		return fmt.Errorf("namespace_default_limit exceeds project_limit on fields: %s. "+
			"Lower those in namespace_default_limit, or raise them in project_limit", over)
	}
	if over := exceeding(amountsOf(project.Object(projectQuota+".usedLimit")), limit,
		project.Object(projectQuota+".limit")); over != "" {
		return fmt.Errorf("project_limit %w on fields: %s", errBelowUse, over)
	}
	return nil
}

func (p ProjectStore) explainBelowUse(ctx context.Context, id string, err error) error {
	holders := p.namesForAdvice(ctx, id, func(namespace wire.Object) bool {
		return namespace.Object(ownQuota+".limit") != nil
	})
	if holders != "" {
		holders = " (" + holders + ")"
	}
	return fmt.Errorf("project_limit is below what the project's namespaces hold together%s, and Terraform changes a "+
		"project before its namespaces. Lower it in two steps: first put project_limit back and apply, with the "+
		"namespaces' lower resource_quota; "+
		"then lower project_limit and apply again. Cause: %w", holders, err)
}

// exceeding lists the amounts that are above a limit, as in "limits_memory=4Gi".
// Each amount is written in the unit that its resource has in spelt.
func exceeding(amounts, limit map[string]*big.Rat, spelt wire.Object) string {
	var over []string
	for _, resource := range slices.Sorted(maps.Keys(limit)) {
		if amount := amounts[resource]; amount != nil && amount.Cmp(limit[resource]) > 0 {
			example := cmp.Or(wire.AsString(spelt[resource]), wire.AsString(spelt.Object("extended")[resource]))
			over = append(over, argumentName(resource)+"="+inUnitOf(example, amount))
		}
	}
	return strings.Join(over, ",")
}

// inUnitOf spells an amount with the unit of another quantity.
func inUnitOf(example string, amount *big.Rat) string {
	unit := strings.TrimLeft(example, "+-.0123456789")
	if size := wire.Amount("1" + unit); size != nil {
		amount = new(big.Rat).Quo(amount, size)
	} else {
		unit = ""
	}
	digits, _ := amount.FloatPrec()
	return amount.FloatString(digits) + unit
}

var capital = regexp.MustCompile(`[A-Z]`)

// argumentName turns Rancher's "limitsMemory" into "limits_memory". An extended resource, which has a dot or a slash,
// keeps its name.
func argumentName(resource string) string {
	if strings.ContainsAny(resource, "./") {
		return resource
	}
	return strings.ToLower(capital.ReplaceAllString(resource, "_$0"))
}

func argumentNames(resources []string) (names []string) {
	for _, resource := range resources {
		names = append(names, argumentName(resource))
	}
	return names
}

// amountsOf reads a limit, with its extended resources.
func amountsOf(limit wire.Object) map[string]*big.Rat {
	amounts := map[string]*big.Rat{}
	for _, entries := range []wire.Object{limit, limit.Object("extended")} {
		for resource, text := range entries {
			if amount := wire.Amount(wire.AsString(text)); amount != nil {
				amounts[resource] = amount
			}
		}
	}
	return amounts
}
