package samples

import (
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func workloads() []Sample {
	inDefault := constant(acctest.Values{"namespace": "default"})
	// From true to false is a replacement.
	immutable := map[string][]any{"immutable": {false, false}}
	certificate, _ := acctest.KeyPair()
	der, _ := pem.Decode([]byte(certificate))
	authority := base64.StdEncoding.EncodeToString(der.Bytes)
	configMap := func(name, data string) string {
		return `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"` + name + `","namespace":"default"},"data":{` + data + "}}"
	}
	secret := func(value string) string {
		return `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"of-set"},"stringData":{"key":"` + value + `"}}`
	}
	file := func(documents ...string) string { return strings.Join(documents, "\n---\n") }
	ignored := []any{[]any{"data.theirs"}, []any{"data.others", "metadata.labels.team"}}
	return []Sample{
		{Type: "rancher2_secret_v2", Fixed: inDefault, Values: immutable},
		{Type: "rancher2_config_map_v2", Fixed: inDefault, Values: immutable},
		{
			Type: "rancher2_manifest", Except: map[string]string{"wait_for": "a config map has no conditions"},
			Values: map[string][]any{
				"manifest":         {configMap("any", `"kept":"seed0000001","only-set":"seed0000002"`), configMap("any", `"kept":"seed0000003"`)},
				"ignore_fields":    ignored,
				"sensitive_fields": {`{"data":{"hidden":"seed0000004"}}`, `{"data":{"hidden":"seed0000005"}}`},
			},
		},
		{
			Type: "rancher2_manifest_patch",
			Fixed: func(_ testing.TB, r *acctest.Rancher, _ *acctest.Provider) acctest.Values {
				r.PutAt("local/v1:configmap/default/patched", map[string]any{"data": map[string]any{"kept": "theirs"}})
				return nil
			},
			Values: map[string][]any{
				"manifest": {
					configMap("patched", `"kept":"seed0000011","only-set":"seed0000012"`), configMap("patched", `"kept":"seed0000013"`),
				},
				"sensitive_fields": {`{"data":{"hidden":"seed0000014"}}`, `{"data":{"hidden":"seed0000015"}}`},
			},
		},
		{
			Type: "rancher2_manifest_set", Needs: []string{"content"},
			Values: map[string][]any{
				"content": {
					file(configMap("kept", `"a":"seed0000021"`), configMap("pruned", `"a":"seed0000022"`), secret("seed0000023")),
					file(configMap("kept", `"a":"seed0000024"`), configMap("added", `"a":"seed0000025"`), secret("seed0000026")),
				},
				"namespace": {"kube-public", "kube-node-lease"}, "ignore_fields": ignored,
			},
		},
		{
			Type: "rancher2_catalog_v2",
			Fixed: func(_ testing.TB, _ *acctest.Rancher, p *acctest.Provider) acctest.Values {
				for _, namespace := range []string{"default", "kube-public"} {
					p.Create("rancher2_secret_v2", acctest.Values{"cluster_id": "local", "namespace": namespace, "name": "for-" + namespace, "data": acctest.Values{}})
				}
				return nil
			},
			Values: map[string][]any{
				"url":         {"https://charts.example.test", "oci://registry.example.test/charts", "https://charts.example.test"},
				"git_repo":    {"https://git.example.test/a.git", "git@git.example.test:b.git", "https://git.example.test/a.git"},
				"ca_bundle":   {authority, authority},
				"secret_name": {"for-default", "for-kube-public"}, "secret_namespace": {"default", "kube-public"},
				"exponential_backoff_max_wait": {100, 200},
			},
		},
		{
			Type:   "rancher2_app_v2",
			Fixed:  constant(acctest.Values{"repo_name": "rancher-charts", "chart_name": "scn-web"}),
			Values: map[string][]any{"chart_version": {"0.1.0", "0.2.0"}},
			Except: map[string]string{"project_id": "it is about the namespace, and not the release"},
		},
	}
}
