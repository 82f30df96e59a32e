package faults_test

import (
	"flag"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

var (
	everything = flag.Bool("all", false, "try every fault at every request, on the SDK's twins too")
	seed       = flag.Uint64("seed", 1, "seed of the sample of faults, and of their order")
)

// sampledLives is how many lives of each subject the sample has, each with a fault in every step.
const sampledLives = 3

// TestSweep fails each request of each type's life in turn, in each way. See endure for what must hold.
func TestSweep(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	tried, admitted, total := map[string]int{}, 0, 0
	all := firstWalks(subjects(*everything))
	ran := 0
	t.Cleanup(func() {
		t.Logf("seed %d: %d faults tried on %d subjects, and %d left something over and said so", *seed, total, ran, admitted)
		for _, k := range kinds() {
			if ran == len(all) && tried[k.name] == 0 {
				t.Errorf("%s was never tried", k.name)
			}
		}
	})
	for _, s := range all {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			own := 0
			s.sweep(t, func(tr trial, result outcome) {
				mu.Lock()
				defer mu.Unlock()
				if own++; own == 1 {
					ran++
				}
				tried[tr.name]++
				total++
				if result.admitted {
					admitted++
				}
			})
			if own == 0 {
				t.Error("no fault was tried")
			}
		})
	}
}

// sweep lives again and again on one Rancher, since a new one costs more than a life. A failure ends that Rancher.
func (s subject) sweep(t *testing.T, count func(trial, outcome)) {
	t.Helper()
	var queues [][]trial
	pending := func() bool { return slices.ContainsFunc(queues, func(queue []trial) bool { return len(queue) > 0 }) }
	for failures := 0; failures < 12; failures++ {
		t.Run("lives", func(t *testing.T) {
			s.play(t, func(sc *scene) {
				// The first life makes what later ones find, such as an app's namespace.
				sc.rehearse()
				references := sc.rehearse()
				sc.leavesNothing(references[len(references)-1].census.counts)
				if queues == nil {
					queues = s.trials(references)
				}
				for pending() {
					before, excused := sc.keys(), map[string]int{}
					for i, step := range sc.life() {
						tr := trial{at: -1}
						if len(queues[i]) > 0 {
							tr, queues[i] = queues[i][0], queues[i][1:]
						}
						if result := sc.endure(step, tr, before, references[i].census, excused); result.hit {
							count(tr, result)
						}
					}
				}
			})
		})
		if !pending() {
			return
		}
	}
}

// trials gives each step its faults, in the seed's order.
func (s subject) trials(references []reference) [][]trial {
	hash := fnv.New64a()
	hash.Write([]byte(s.name))
	random := rand.New(rand.NewPCG(*seed, hash.Sum64()))
	queues := make([][]trial, len(references))
	for i, ref := range references {
		for at := range ref.requests {
			// The third look of a wait is like the second.
			if at >= 2 && alike(ref.requests[at], ref.requests[at-1]) && alike(ref.requests[at], ref.requests[at-2]) {
				continue
			}
			for _, k := range kinds() {
				queues[i] = append(queues[i], trial{k, at})
			}
		}
		queue := queues[i]
		random.Shuffle(len(queue), func(a, b int) { queue[a], queue[b] = queue[b], queue[a] })
		if !*everything {
			queues[i] = queue[:min(len(queue), sampledLives)]
		}
	}
	return queues
}

func alike(a, b acctest.Request) bool {
	return a.Method == b.Method && a.Path == b.Path && a.Query == b.Query
}
