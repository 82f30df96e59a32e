//go:build unix

package bench_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

// BenchmarkManifestSet applies one file of 200 objects with a rancher2_manifest_set and with
// `kubectl apply --server-side`, both through the same 50 ms to Rancher. Neither waits for readiness.
// kubectl comes from PATH, has its discovery cached, and runs only on a real Rancher.
func BenchmarkManifestSet(b *testing.B) {
	near := acctest.Any(b)
	cluster := near.Downstream()
	counting, seen := counted(b, near)
	rancher := distant(b, counting, farAway)
	// Each contestant gets an empty namespace, whose creation and deletion are not timed.
	prepare := func(b *testing.B) *acctest.Workspace {
		b.Helper()
		namespace := acctest.Name("bench")
		near.Provider().Create("rancher2_manifest", acctest.Values{
			"cluster_id": cluster, "manifest": "{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}}",
		}).DestroyAfterTest()
		w := rancher.Workspace()
		w.WriteFile("objects.yaml", twoHundredObjects(namespace))
		return w
	}
	measure := func(b *testing.B, name string, run func()) {
		b.Helper()
		b.Run(name, func(b *testing.B) {
			seen.reset()
			started := time.Now()
			run()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(time.Since(started).Seconds(), "s")
			b.ReportMetric(float64(seen.requests.Load()), "requests")
		})
	}
	ours := func(b *testing.B, skipDryRun bool) {
		b.Helper()
		w := prepare(b)
		w.CLI = acctest.Tool(b, toolbox.Terraform())
		// As a user runs it, and not as the tests do.
		w.Env["GOGC"], w.Env["TF_DISABLE_PLUGIN_TLS"] = "", ""
		w.Config(fmt.Sprintf(`resource "rancher2_manifest_set" "file" {
  cluster_id     = %q
  content        = file("objects.yaml")
  wait_for_ready = false
  skip_dry_run   = %t
}`, cluster, skipDryRun)).Run("validate")
		measure(b, "apply", func() { w.Run("apply", "-auto-approve") })
		measure(b, "plan", func() { w.Run("plan") })
		measure(b, "destroy", func() { w.Run("destroy", "-auto-approve") })
	}
	b.Run("ours", func(b *testing.B) { ours(b, false) })
	// kubectl makes no dry run. Terraform plans twice in an apply, so by default the set makes two for each object.
	b.Run("ours-without-dry-runs", func(b *testing.B) { ours(b, true) })
	if !acctest.Real() {
		return
	}
	b.Run("kubectl", func(b *testing.B) {
		w := prepare(b)
		w.WriteFile("kubeconfig", kubeconfigFor(rancher, cluster))
		kubectl := func(args ...string) {
			cmd := exec.CommandContext(b.Context(), "kubectl", append(args, "--kubeconfig=kubeconfig", "--cache-dir=cache")...)
			cmd.Dir = w.Dir
			if output, err := cmd.CombinedOutput(); err != nil {
				b.Errorf("%v\n%s", err, output)
			}
		}
		kubectl("api-resources")
		measure(b, "apply", func() { kubectl("apply", "--server-side", "-f", "objects.yaml") })
		measure(b, "plan", func() { kubectl("diff", "--server-side", "-f", "objects.yaml") })
		measure(b, "destroy", func() { kubectl("delete", "--wait=false", "-f", "objects.yaml") })
	})
}

func twoHundredObjects(namespace string) string {
	var file strings.Builder
	for i := range 50 {
		for kind, fields := range map[string]string{
			"ConfigMap":      "data: {colour: blue, size: large}",
			"Secret":         "stringData: {password: not-a-real-one}",
			"ServiceAccount": "automountServiceAccountToken: false",
			"PodTemplate":    "template: {spec: {containers: [{name: web, image: 'web:1'}]}}",
		} {
			fmt.Fprintf(&file, "---\napiVersion: v1\nkind: %s\nmetadata: {name: n%d, namespace: %s}\n%s\n", kind, i, namespace, fields)
		}
	}
	return file.String()
}

func kubeconfigFor(rancher *acctest.Rancher, cluster string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: bench,
contexts: [{name: bench, context: {cluster: bench, user: bench}}],
clusters: [{name: bench, cluster: {server: %q, certificate-authority-data: %q}}],
users: [{name: bench, user: {token: %q}}]}`,
		rancher.Env["RANCHER_URL"]+"/k8s/clusters/"+cluster,
		base64.StdEncoding.EncodeToString([]byte(rancher.Env["RANCHER_CA_CERTS"])), rancher.Env["RANCHER_TOKEN_KEY"])
}

// distant puts a relay in front of a Rancher on loopback. It delays the bytes and not the requests,
// so a new connection costs what it does over a real distance: one round trip for TCP, and one for TLS.
func distant(b *testing.B, rancher *acctest.Rancher, roundTrip time.Duration) *acctest.Rancher {
	b.Helper()
	target := strings.TrimPrefix(rancher.Env["RANCHER_URL"], "https://")
	listener, err := new(net.ListenConfig).Listen(b.Context(), "tcp", "127.0.0.1:0")
	acctest.Must(b, err)
	b.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				time.Sleep(roundTrip)
				server, err := new(net.Dialer).DialContext(context.Background(), "tcp", target)
				if err != nil {
					_ = client.Close()
					return
				}
				go relay(server, client, roundTrip/2)
				relay(client, server, roundTrip/2)
			}()
		}
	}()
	return rancher.WithEnv("RANCHER_URL", "https://"+listener.Addr().String())
}

// relay passes on each piece of a stream a fixed time after it has come.
func relay(to, from net.Conn, delay time.Duration) {
	type piece struct {
		bytes []byte
		due   time.Time
	}
	pieces := make(chan piece, 1024)
	go func() {
		defer close(pieces)
		for buffer := make([]byte, 32<<10); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			pieces <- piece{slices.Clone(buffer[:n]), time.Now().Add(delay)}
		}
	}()
	for p := range pieces {
		time.Sleep(time.Until(p.due))
		_, _ = to.Write(p.bytes) // The other direction notices a closed connection.
	}
	_ = to.Close()
}
