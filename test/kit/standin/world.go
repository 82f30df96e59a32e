package standin

import (
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"sort"
	"time"
)

// world is all that a server knows: its types, its objects, its clock and its controllers' pending work.
type world struct {
	options      Options
	url, caCerts string

	kinds   map[string]*kind
	byPath  map[string]*kind // by API root and lower-case name in a URL
	schemas map[string]map[string]*schema
	routes  []route
	seeds   []func()

	records  map[string]*record
	tables   map[tableKey]*table
	revision int

	restarting bool
	// v1Cached is set by StallV1Cache. It holds the only records that a v1 list shows.
	v1Cached map[*record]bool

	offset   time.Duration
	stepTime time.Time // set while a step that was due earlier runs
	steps    []step    // by due time

	// driverSchemas gives the node driver that a v3 schema comes with.
	driverSchemas map[string]string
	// clustersHeld is set by HoldClusters.
	clustersHeld bool
	// cloudPools are the pools in the clouds of imported clusters, by the cluster's name.
	cloudPools map[string][]object
	// rollouts are by provisioning cluster.
	rollouts map[*record]*rollout

	// nameSource, when set, may choose a generated name. A replay uses it to get the recorded ones.
	nameSource func(prefix string, length int) string
}

type step struct {
	due time.Time
	run func()
}

func newWorld(options Options, url, caCerts string) *world {
	w := &world{
		options: options, url: url, caCerts: caCerts,
		kinds: map[string]*kind{}, byPath: map[string]*kind{},
		records: map[string]*record{}, tables: map[tableKey]*table{}, driverSchemas: map[string]string{},
	}
	w.defineEmbeddedTypes()
	for _, register := range []func(*world){
		registerCluster, registerMirrors, registerPermissions, registerIdentity, registerAccess, registerAuth,
		registerProjects, registerWorkloads, registerClusters, registerProvisioning, registerKubernetesLists,
		registerFleet, registerKubernetesAPI,
	} {
		register(w)
	}
	w.putInitialObjects()
	for _, seed := range w.seeds {
		seed()
	}
	w.settle()
	return w
}

// seed runs f once the embedded initial objects are stored, to add to them or change them.
func (w *world) seed(f func()) { w.seeds = append(w.seeds, f) }

// atLeast reports whether the server is that version of Rancher, such as "2.14", or a later one.
func (w *world) atLeast(version string) bool { return w.options.Version >= version }

func (w *world) webhook() bool { return !w.options.NoWebhook }

func (w *world) now() time.Time {
	if !w.stepTime.IsZero() {
		return w.stepTime
	}
	return time.Now().Add(w.offset)
}

func (w *world) timestamp() string { return w.now().UTC().Format(time.RFC3339) }

// after schedules a controller step. Give d as a multiple of w.options.Lag, so that tests can set it.
func (w *world) after(d time.Duration, run func()) {
	due := w.now().Add(d)
	i := sort.Search(len(w.steps), func(i int) bool { return w.steps[i].due.After(due) })
	w.steps = slices.Insert(w.steps, i, step{due, run})
}

// later changes r after one lag and saves it, unless it is gone or going by then.
func (w *world) later(r *record, change func()) {
	w.after(w.options.Lag, func() {
		if !r.gone && !r.removing {
			change()
			w.save(r)
		}
	})
}

// catchUp runs the steps that are due. Nothing runs in the background: whoever looks at the world brings it up to date.
func (w *world) catchUp() {
	for now := w.now(); len(w.steps) > 0 && !w.steps[0].due.After(now); {
		w.runStep()
	}
}

func (w *world) settle() {
	for len(w.steps) > 0 {
		w.runStep()
	}
}

func (w *world) runStep() {
	next := w.steps[0]
	w.steps = w.steps[1:]
	if next.due.Before(w.now()) {
		w.stepTime = next.due
		defer func() { w.stepTime = time.Time{} }()
	}
	next.run()
}

// generateName appends random characters to a prefix. Kubernetes appends five.
func (w *world) generateName(prefix string, length int) string {
	if w.nameSource != nil {
		if name := w.nameSource(prefix, length); name != "" {
			return name
		}
	}
	return prefix + randomText(length)
}

func randomText(length int) string {
	const alphabet = "bcdfghjklmnpqrstvwxz2456789"
	out := make([]byte, length)
	for i := range out {
		out[i] = alphabet[mathrand.IntN(len(alphabet))]
	}
	return string(out)
}

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:])
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
