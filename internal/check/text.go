package check

import (
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
)

// Integer is a whole number of up to 64 bits, written as a string.
func Integer(value string) error {
	if _, err := strconv.ParseInt(strings.TrimSpace(value), 10, 64); err != nil {
		return errors.New(`must be a whole number, such as "12345"`)
	}
	return nil
}

// XML is a well-formed XML document.
func XML(value string) error {
	decoder := xml.NewDecoder(strings.NewReader(value))
	// Terraform's strings are already Unicode, whatever the declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if decoder.Decode(&struct{}{}) != nil {
		return errors.New("must be the text of a whole XML document, not its path or its URL: use file()")
	}
	return nil
}
