package check_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/check"
)

func TestBase64QuantityAndURL(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		rule    check.Rule
		good    []string
		refused map[string]string
	}{
		"base64": {check.Base64, []string{"aGk=", "aGVs\r\n  bG8=\n"}, map[string]string{
			"hunter2!": "base64encode()", "aGk": "padding", "-----BEGIN CERTIFICATE-----": "is PEM text",
		}},
		"quantity": {check.Quantity, []string{"0", "1.5", ".5", "5.", "500m", "2Gi", "1k", "1e3", "1E", "+1", "100n"}, map[string]string{
			"1GB": "no unit ends in B", "1gi": "letter case", "1K": "letter case", "1 Gi": "space", "5\n": "line break", "many": "quantity",
		}},
		"count": {check.NumberOrPercent, []string{"0", "3", "100%"}, map[string]string{"10 %": `"10%"`, "1.5": "whole number", "all": "percentage"}},
		"url": {check.HTTPURL, []string{"https://a.test", "HTTP://a.test:8080/x?y", "https://u:p@[::1]/"}, map[string]string{
			"a.test/x": "https:// or http://", "ftp://a.test": "https://", "https://a.test\n": "trimspace()", "https://": "host",
		}},
	} {
		for _, value := range tc.good {
			if err := tc.rule(value); err != nil {
				t.Errorf("%s %q: %v", name, value, err)
			}
		}
		for value, want := range tc.refused {
			if err := tc.rule(value); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s %q: got %v, want an error with %q", name, value, err, want)
			}
		}
	}
}

func TestAStringMapMayHaveAByteOrderMark(t *testing.T) {
	t.Parallel()
	if entries, err := check.ParseStringMap("\ufeff{\"a\": \"b\"}\r\n"); err != nil || entries["a"] != "b" {
		t.Errorf("got %v, %v", entries, err)
	}
}
