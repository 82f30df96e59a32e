package manifests

import "testing"

func TestAnIDSurvivesItsText(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]ID{
		"local/Namespace/shop":                  {Cluster: "local", Kind: "Namespace", Name: "shop"},
		"c-1/Deployment.apps/default/web":       {Cluster: "c-1", Group: "apps", Kind: "Deployment", Namespace: "default", Name: "web"},
		"c-1/Widget.example.com//system:a.b":    {Cluster: "c-1", Group: "example.com", Kind: "Widget", Name: "system:a.b"},
		"local/Secret":                          {},
		"local/Secret/default/../../other/name": {},
	} {
		got, ok := ParseID(text)
		again, _ := ParseID(got.String())
		if got != want || ok != (want != ID{}) || again != want {
			t.Errorf("%q gives %+v, and then %+v", text, got, again)
		}
	}
}
