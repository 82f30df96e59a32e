package workloads

import (
	"fmt"
	"testing"
	"time"
)

func TestAnOperationIsAbandonedAfterThreeTimeouts(t *testing.T) {
	for _, c := range []struct {
		argument string
		age      time.Duration
		want     bool
	}{
		{"--wait", 15 * time.Minute, false},
		{"--wait", 17 * time.Minute, true},
		{"--timeout=1h0m0s", 3 * time.Hour, false},
		{"--timeout=1m0s", 5 * time.Minute, true},
	} {
		operation := object(t, fmt.Sprintf(`{"metadata": {"creationTimestamp": %q}, "status": {"command": ["helm", %q]}}`,
			time.Now().Add(-c.age).Format(time.RFC3339), c.argument))
		equal(t, fmt.Sprint(c.argument, " after ", c.age), abandoned(operation), c.want)
	}
}

func TestWhenARepositoryCountsAsDownloaded(t *testing.T) {
	const web, oci = `{"url": "https://charts.example.test"}`, `{"url": "oci://charts.example.test"}`
	for _, c := range []struct {
		spec, condition, status string
		observed                int
		done, fails             bool
	}{
		{web, "Downloaded", "True", 2, true, false},
		{web, "Downloaded", "False", 2, false, true},
		{web, "Downloaded", "True", 1, false, false},
		{web, "Downloaded", "False", 1, false, false},
		{oci, "Downloaded", "True", 2, false, false},
		{oci, "OCIDownloaded", "True", 2, true, false},
		{`{"enabled": false}`, "Downloaded", "False", 1, true, false},
	} {
		done, err := RepositoryDownloaded(object(t, fmt.Sprintf(`{"metadata": {"generation": 2}, "spec": %s,
			"status": {"observedGeneration": %d, "conditions": [{"type": %q, "status": %q}]}}`,
			c.spec, c.observed, c.condition, c.status)))
		equal(t, fmt.Sprintf("done and failed for %+v", c), []bool{done, err != nil}, []bool{c.done, c.fails})
	}
}
