package standin

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"time"
)

func generateKubeconfig(c *call, r *record) *reply {
	scope, user := "", "    exec:\n      command: rancher"
	if flag(r.obj, "localClusterAuthEndpoint", "enabled") {
		scope = r.id
	}
	if c.setting("kubeconfig-generate-token") != "false" {
		user = fmt.Sprintf("    token: %q", credentialOf(c.mintKubeconfigToken(c.get("", "user", c.user), scope)))
	}
	config := fmt.Sprintf(`apiVersion: v1
kind: Config
clusters:
- name: %[1]q
  cluster:
    server: %[2]q
    certificate-authority-data: %[3]q

users:
- name: %[1]q
  user:
%[4]s


contexts:
- name: %[1]q
  context:
    user: %[1]q
    cluster: %[1]q

current-context: %[1]q
`, text(r.obj, "name"), c.url+"/k8s/clusters/"+r.id, base64.StdEncoding.EncodeToString([]byte(strings.TrimSpace(c.caCerts))), user)
	return respond(http.StatusOK, object{"type": "generateKubeConfigOutput", "baseType": "generateKubeConfigOutput", "config": config})
}

func registerRegistrationTokens(w *world) {
	w.add("clusterRegistrationToken", rules{
		created: func(c *call, r *record) { c.later(r, func() { c.fillCommands(r.obj) }) },
		since:   map[string]string{"ttl": "2.15", "gracePeriod": "2.15"},
	})
	w.seed(func() {
		_, _ = w.create("", "clusterRegistrationToken", object{"name": "default-token", "clusterId": "local"})
	})
}

func (w *world) fillCommands(token object) {
	secret, checksum := randomText(54), sha256.Sum256([]byte(w.caCerts))
	manifest := fmt.Sprintf("%s/v3/import/%s_%s.yaml", w.url, secret, text(token, "clusterId"))
	env, windowsEnv := w.agentEnv(token, `%s="%s"`), w.agentEnv(token, `$env:%s="%s";`)
	linux := fmt.Sprintf("-fL %[1]s/system-agent-install.sh | sudo %[4]s sh -s - --server %[1]s --label 'cattle.io/os=linux' --token %[2]s --ca-checksum %[3]x", w.url, secret, checksum, env)
	windows := fmt.Sprintf("-fL %[1]s/wins-agent-install.ps1 -o install.ps1; Set-ExecutionPolicy Bypass -Scope Process -Force; "+
		"./install.ps1 -Server %[1]s -Label 'cattle.io/os=windows' -Token %[2]s -Worker -CaChecksum %[3]x", w.url, secret, checksum)
	token["token"], token["manifestUrl"] = secret, manifest
	token["command"], token["insecureCommand"] = "kubectl apply -f "+manifest, "curl --insecure -sfL "+manifest+" | kubectl apply -f -"
	token["nodeCommand"], token["insecureNodeCommand"] = env+" curl "+linux, env+" curl --insecure "+linux
	token["windowsNodeCommand"], token["insecureWindowsNodeCommand"] = windowsEnv+" curl.exe "+windows, windowsEnv+" curl.exe --insecure "+windows
	if w.atLeast("2.15") && w.feature("crt-token-ttl-rotation") {
		// Rancher fixes the time of the first rotation now. A later change to ttl does not move it.
		lifetime := 30 * 24 * time.Hour
		if token["ttl"] != nil {
			lifetime = time.Duration(max(30, number(token, "ttl"))) * time.Minute
		}
		token["tokenSecretName"], token["expiresAt"] = "crt-token-"+text(token, "name"), w.now().Add(lifetime).UTC().Format(time.RFC3339)
	}
}

// agentEnv is AgentEnvVars in pkg/controllers/dashboard/clusterregistrationtoken.
func (w *world) agentEnv(token object, format string) string {
	var settings []string
	if cluster := w.get("", "cluster", text(token, "clusterId")); cluster != nil {
		for _, variable := range children(cluster.obj, "agentEnvVars") {
			if value := text(variable, "value"); value != "" {
				settings = append(settings, fmt.Sprintf(format, text(variable, "name"), value))
			}
		}
	}
	return strings.Join(settings, " ")
}
