package check

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseDuration reads a duration such as "90s" or "1h30m" that is not negative.
func ParseDuration(value string) (time.Duration, error) {
	text := strings.ToLower(strings.TrimSpace(value))
	d, err := time.ParseDuration(text)
	days, daysErr := strconv.Atoi(strings.TrimSuffix(text, "d"))
	switch {
	case err == nil && d < 0:
		return 0, fmt.Errorf("must not be negative, and is %q", value)
	case err == nil:
		return d, nil
	case daysErr == nil && strings.HasSuffix(text, "d"):
		return 0, fmt.Errorf("is %q, and the largest unit is the hour: write \"%dh\"", value, days*24)
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return 0, fmt.Errorf("is %q, which has no unit: for seconds, write %q", value, text+"s")
	}
	return 0, fmt.Errorf("must be a duration such as \"90s\", \"5m\" or \"1h30m\", not %q", value)
}

// Duration accepts a duration such as "90s" or "1h30m" that is not negative.
func Duration(value string) error {
	_, err := ParseDuration(value)
	return err
}
