package check

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// longestWord bounds the comparison of a text that is no typo of anything.
const longestWord = 64

// Nearest returns the known word that a misspelt one is most like, and of several the first.
func Nearest(word string, known []string) string {
	word = strings.ToLower(word[:min(len(word), longestWord)])
	return slices.MinFunc(known, func(a, b string) int { return levenshtein.Distance(word, a, nil) - levenshtein.Distance(word, b, nil) })
}
