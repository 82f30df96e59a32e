//go:build unix

package bench_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
	"terraform-provider-rancher2/tools/toolbox"
)

// contestant is one provider, under Terraform, with its traffic and its process measured.
type contestant struct {
	*acctest.Workspace
	rancher *acctest.Rancher
	seen    *traffic
}

// bothProviders runs a benchmark for each, and for the binary in BASELINE if that is set.
// Without options the Rancher is the one that `make bench` was given, if any.
func bothProviders(b *testing.B, run func(b *testing.B, c contestant), options ...standin.Options) {
	b.Helper()
	bothProvidersOn(b, func(b *testing.B) (*acctest.Rancher, *traffic) {
		if len(options) > 0 {
			return counted(b, acctest.StandIn(b, options...))
		}
		return counted(b, acctest.Any(b))
	}, run)
}

// bothProvidersOn is bothProviders for a Rancher that the caller starts, and puts behind a counting proxy.
func bothProvidersOn(b *testing.B, start func(*testing.B) (*acctest.Rancher, *traffic), run func(*testing.B, contestant)) {
	b.Helper()
	meter := filepath.Join(b.TempDir(), "terraform-provider-rancher2")
	if output, err := exec.CommandContext(b.Context(), "go", "build", "-o", meter, "./meter").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	providers := [][2]string{{"incumbent", acctest.Tool(b, toolbox.Incumbent())}, {"ours", acctest.Binary(b)}}
	if baseline := os.Getenv("BASELINE"); baseline != "" {
		providers = append(providers, [2]string{"baseline", baseline})
	}
	for _, provider := range providers {
		b.Run(provider[0], func(b *testing.B) {
			rancher, seen := start(b)
			c := contestant{rancher.Workspace(), rancher, seen}
			c.CLI, c.Provider = acctest.Tool(b, toolbox.Terraform()), meter
			c.Env["METER_PROGRAM"], c.Env["METER_LOG"] = provider[1], filepath.Join(c.Dir, "meter.log")
			// As a user runs it, and not as the tests do.
			c.Env["GOGC"], c.Env["TF_DISABLE_PLUGIN_TLS"] = "", ""
			run(b, c)
		})
	}
}

// measure runs one command of the CLI as a benchmark of its own.
func (c contestant) measure(b *testing.B, name string, args ...string) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		c.seen.reset()
		c.WriteFile("meter.log", "")
		started, before := time.Now(), cpuTime(b, children)
		if output, err := c.Try(args...); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(time.Since(started).Seconds(), "s")
		b.ReportMetric(float64(c.seen.requests.Load()), "requests")
		b.ReportMetric(float64(c.seen.bytes.Load())/1e3, "kB")
		b.ReportMetric(float64(c.seen.connections.Load()), "connections")
		if testing.Verbose() {
			b.Log("\n", c.seen)
		}
		// Terraform starts the provider several times.
		var peak, cpu float64
		for line := range strings.Lines(c.ReadFile("meter.log")) {
			var bytes, nanoseconds float64
			_, err := fmt.Sscan(line, &bytes, &nanoseconds)
			acctest.Must(b, err)
			peak, cpu = max(peak, bytes), cpu+nanoseconds
		}
		b.ReportMetric(peak/1e6, "peak-MB")
		b.ReportMetric(cpu/1e9, "cpu-s")
		b.ReportMetric((cpuTime(b, children)-before).Seconds()-cpu/1e9, "terraform-cpu-s")
	})
}

func fixture(b *testing.B, name string) string {
	b.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	acctest.Must(b, err)
	return string(text)
}

func BenchmarkOnboarding(b *testing.B) {
	onboard := func(b *testing.B, c contestant) {
		c.Config(fixture(b, "onboarding.tf")).Env["TF_VAR_prefix"] = acctest.Name("bench")
		c.measure(b, "apply", "apply", "-auto-approve")
		c.measure(b, "plan", "plan")
		c.measure(b, "destroy", "destroy", "-auto-approve")
	}
	if acctest.Real() {
		bothProviders(b, onboard)
		return
	}
	for _, latency := range []time.Duration{0, 30 * time.Millisecond} {
		b.Run(fmt.Sprint("latency=", latency), func(b *testing.B) { bothProviders(b, onboard, standin.Options{Latency: latency}) })
	}
	b.Run("slow-settling", func(b *testing.B) { bothProviders(b, onboard, standin.Options{SlowSettling: true}) })
}

func BenchmarkFiftyPools(b *testing.B) {
	bothProviders(b, func(b *testing.B, c contestant) {
		c.Config(fixture(b, "pools.tf")).Apply()
		c.measure(b, "plan", "plan")
	}, standin.Options{})
}

func BenchmarkStart(b *testing.B) {
	bothProviders(b, func(b *testing.B, c contestant) {
		c.measure(b, "schema", "providers", "schema", "-json")
		b.Run("binary", func(b *testing.B) {
			info, err := os.Stat(c.Env["METER_PROGRAM"])
			acctest.Must(b, err)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(info.Size())/1e6, "MB")
			b.ReportMetric(residentAtStart(b, c.Env["METER_PROGRAM"])/1e6, "start-MB")
		})
	}, standin.Options{})
}

// residentAtStart is a provider's memory once it has said that it is ready to serve.
func residentAtStart(b *testing.B, program string) float64 {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), program)
	// The handshake that Terraform gives every provider.
	cmd.Env = []string{"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2", "PLUGIN_PROTOCOL_VERSIONS=5,6", "TMPDIR=" + b.TempDir()}
	output, err := cmd.StdoutPipe()
	acctest.Must(b, err)
	acctest.Must(b, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() })
	_, err = bufio.NewReader(output).ReadString('\n')
	acctest.Must(b, err)
	size, err := exec.CommandContext(b.Context(), "ps", "-o", "rss=", "-p", fmt.Sprint(cmd.Process.Pid)).Output()
	acctest.Must(b, err)
	var kibibytes float64
	_, err = fmt.Sscan(string(size), &kibibytes)
	acctest.Must(b, err)
	return kibibytes * 1024
}
