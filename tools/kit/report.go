package kit

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/sdk/resource"
)

// Report prints each resource of the SDK half as ported, ready or blocked, and the counts.
func Report(w io.Writer, types resource.Area) error {
	table, counts := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), map[string]int{}
	byName := func(a, b resource.Definition) int { return strings.Compare(a.Name, b.Name) }
	for _, def := range slices.SortedFunc(slices.Values(types.Resources), byName) {
		status, reasons := "ready", ""
		if catalog.Of(def.Name) == catalog.Ported {
			status = "ported"
		} else if blockers := Blockers(def); len(blockers) > 0 {
			status, reasons = "blocked", " by "+strings.Join(blockers, "; ")
		}
		counts[status]++
		fmt.Fprintf(table, "%s\t%s%s\n", def.Name, status, reasons)
	}
	fmt.Fprintf(table, "\n%d ported, %d ready, %d blocked. The %d data sources of the SDK half are views of these declarations, and stay there.\n",
		counts["ported"], counts["ready"], counts["blocked"], len(types.DataSources))
	return table.Flush()
}
