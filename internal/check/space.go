package check

import "strings"

// TrimSavedLine trims free text only if it has a line break, which shows that a file or a heredoc added the space.
// In other free text a space may be meant.
func TrimSavedLine(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	return TrimLine(text)
}

// TrimLine trims the space around a single line. It leaves a document alone, in which the first line's indentation and
// the last newline can count.
func TrimLine(text string) string {
	if line := strings.TrimSpace(text); !strings.Contains(line, "\n") {
		return line
	}
	return text
}
