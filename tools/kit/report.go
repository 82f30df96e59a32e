package kit

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/lifecycle"
)

// Report prints each type of the ledger as retired, ported, ready or blocked, and the counts.
func Report(w io.Writer, root string, types lifecycle.Types) error {
	statuses := map[string]string{}
	for _, s := range Subjects(types) {
		statuses[s.Entry()] = "ready"
		if catalog.Of(s.Entry()) == catalog.Ported {
			statuses[s.Entry()] = "ported"
		} else if blockers := s.Blockers(root); len(blockers) > 0 {
			statuses[s.Entry()] = "blocked by " + strings.Join(blockers, "; ")
		}
	}
	for _, entry := range catalog.Types(catalog.Retired) {
		statuses[entry] = "retired"
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, kind := range []string{"Resources", "Data sources"} {
		counts := map[string]int{}
		for _, entry := range slices.Sorted(maps.Keys(statuses)) {
			if strings.HasPrefix(entry, catalog.Data) == (kind != "Resources") {
				counts[strings.Fields(statuses[entry])[0]]++
				fmt.Fprintf(table, "%s\t%s\n", entry, statuses[entry])
			}
		}
		fmt.Fprintf(table, "\n%s: %d retired, %d ported, %d ready, %d blocked.\n\n",
			kind, counts["retired"], counts["ported"], counts["ready"], counts["blocked"])
	}
	return table.Flush()
}
