package framework

import (
	"net/url"
	"strings"
	"testing"
)

func TestAMistypedSchemeIsNamed(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"https:/host", "https//host/v3", "https:host", `https:\\host`, "https;//host", "https:///host"} {
		if _, err := parseAPIURL(text); err == nil || !strings.HasSuffix(err.Error(), `write "https://host"`) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// What is accepted is a bare origin that reads as itself, and no error shows a password.
func FuzzParseAPIURL(f *testing.F) {
	for _, seed := range []string{
		"https://rancher.example.test", "HTTPS://Rancher.example.test:8443/v3/?a=b#c", "rancher.example.test/dashboard", "https://[::1]:1",
		"https://a@b@c", "ftp://x", "https://x:99999", "https://\"x\"", "https://x%20y", "://",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const password = "canary-password"
		if _, err := parseAPIURL("https://user:" + password + "@" + text); err != nil && strings.Contains(err.Error(), password) && !strings.Contains(text, password) {
			t.Errorf("the error shows the password: %v", err)
		}
		origin, err := parseAPIURL(text)
		if err != nil {
			return
		}
		u, err := url.Parse(origin + "/v3")
		if err != nil || u.Path != "/v3" || u.User != nil || u.Hostname() == "" {
			t.Fatalf("%q is no origin: %v", origin, err)
		}
		if again, err := parseAPIURL(origin); again != origin {
			t.Errorf("%q reads as %q, %v", origin, again, err)
		}
	})
}
