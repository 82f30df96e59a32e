package shared

import (
	"net/url"
	"path"
	"testing"

	"terraform-provider-rancher2/shared/rest"
)

// An id is refused, or else reaches the server as the last segment of its path.
func FuzzObjectPath(f *testing.F) {
	for _, seed := range []string{"u-abcde", "local:p-abcde", "a/b", "..", ".", "", "a?b#c", "%2e%2e", "a%2Fb", "a b", "a\n", `a\b`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, id string) {
		escaped := New().Management("users").ObjectPath(id)
		if rest.CheckPath(escaped) != nil {
			return
		}
		u, err := url.Parse("https://rancher.test" + escaped)
		if err != nil || u.RawQuery != "" || u.Fragment != "" || path.Dir(path.Clean(u.Path)) != "/v3/users" || path.Base(u.Path) != id {
			t.Errorf("it gives %v, %v", u, err)
		}
	})
}
