//go:build unix

package bench_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
)

// The stand-in is a process of its own here, so that this one's CPU time and heap are the provider's and its driver's.
func BenchmarkScale(b *testing.B) {
	server := filepath.Join(b.TempDir(), "rancher-standin")
	if output, err := exec.CommandContext(b.Context(), "go", "build", "-o", server, "../../tools/rancher-standin").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	for _, teams := range []int{10, 100} {
		b.Run(fmt.Sprint("objects=", teams*objectsPerTeam), func(b *testing.B) {
			rancher, seen := counted(b, start(b, server))
			o := onboarding{rancher, make([][]object, teams)}
			for _, phase := range []struct {
				name string
				run  func()
			}{{"apply", o.apply}, {"plan", o.plan}, {"destroy", o.destroy}} {
				b.Run(phase.name, func(b *testing.B) {
					seen.reset()
					before, objects := cpuTime(b, self), float64(teams*objectsPerTeam)
					phase.run()
					b.ReportMetric(0, "ns/op")
					b.ReportMetric((cpuTime(b, self)-before).Seconds()*1e3/objects, "cpu-ms/object")
					b.ReportMetric(float64(seen.requests.Load())/objects, "requests/object")
					runtime.GC()
					var memory runtime.MemStats
					runtime.ReadMemStats(&memory)
					b.ReportMetric(float64(memory.HeapAlloc)/1e6, "heap-MB")
				})
			}
		})
	}
}

func start(b *testing.B, server string) *acctest.Rancher {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), server)
	output, err := cmd.StdoutPipe()
	acctest.Must(b, err)
	acctest.Must(b, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() })
	var line acctest.Values
	acctest.Must(b, json.NewDecoder(output).Decode(&line))
	return acctest.At(b, line.String("url"), line.String("token"), line.String("ca_certs"))
}

const self, children = syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN

func cpuTime(b *testing.B, who int) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	acctest.Must(b, syscall.Getrusage(who, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
