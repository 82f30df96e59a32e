//go:build unix

package bench_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
)

// BenchmarkEveryType times every resource, data source, list, action and ephemeral resource of the provider's schema.
// The stand-in and the driver run in the provider's process, so its CPU time includes theirs.
func BenchmarkEveryType(b *testing.B) {
	all := workloads()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		w := all[name]
		sizes := []int{10, 200}
		if w.single {
			sizes = []int{1}
		}
		b.Run(strings.TrimPrefix(name, "rancher2_"), func(b *testing.B) {
			for _, n := range sizes {
				b.Run(fmt.Sprint("n=", n), func(b *testing.B) { benchmarkWorkload(b, w, n) })
			}
		})
	}
}

func benchmarkWorkload(b *testing.B, w workload, n int) {
	var rancher *acctest.Rancher
	if acctest.Real() {
		if !w.real {
			b.Skip("its workload needs the stand-in")
		}
		rancher = acctest.Any(b)
	} else {
		w.options.Latency = farAway
		rancher = acctest.StandIn(b, w.options)
	}
	rancher, seen := counted(b, rancher)
	w.run(b, rancher, n, func(phase string, work func()) {
		// Each phase needs the ones before it, so all of them run, also those that a pattern leaves out.
		seen.reset()
		started, before := time.Now(), cpuTime(b, self)
		work()
		took, cpu := time.Since(started), cpuTime(b, self)-before
		b.Run(phase, func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took.Seconds(), "s")
			b.ReportMetric(float64(seen.requests.Load()), "requests")
			b.ReportMetric(cpu.Seconds()*1e3/float64(n), "cpu-ms/object")
			if testing.Verbose() {
				b.Log("\n", seen)
			}
		})
	})
}
