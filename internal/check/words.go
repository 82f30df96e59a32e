package check

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// longestWord bounds the time spent on a text that is too long to be a typo.
const longestWord = 64

// Nearest returns the known word that is most like a misspelt word. Of several that are equally near, it returns the
// first.
func Nearest(word string, known []string) string {
	word = strings.ToLower(word[:min(len(word), longestWord)])
	return slices.MinFunc(known, func(a, b string) int {
		return levenshtein.Distance(word, a, nil) - levenshtein.Distance(word, b, nil)
	})
}
