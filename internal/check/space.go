package check

import "strings"

// TrimSavedLine is for free text, where a space may be meant unless a line break shows that a file or a heredoc added it.
func TrimSavedLine(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	return TrimLine(text)
}

// TrimLine leaves a document alone, in which the first line's indentation and the last newline can count.
func TrimLine(text string) string {
	if line := strings.TrimSpace(text); !strings.Contains(line, "\n") {
		return line
	}
	return text
}
