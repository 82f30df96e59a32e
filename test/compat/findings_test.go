package compat_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"terraform-provider-rancher2/test/compat"
	"terraform-provider-rancher2/test/kit/acctest"
)

// judge fails a test on findings that are not listed, and notes which patterns were needed.
type judge struct {
	differences []compat.Difference
	used        sync.Map
}

func newJudge(t *testing.T) *judge {
	t.Helper()
	differences, err := compat.Differences()
	acctest.Must(t, err)
	return &judge{differences: differences}
}

// report returns whether every finding is listed.
func (j *judge) report(t *testing.T, findings ...string) bool {
	t.Helper()
	all := true
	for _, finding := range findings {
		listed := false
		for _, difference := range j.differences {
			if pattern := difference.Explains(finding); pattern != "" {
				j.used.Store(pattern, true)
				listed = true
			}
		}
		if !listed {
			t.Errorf("unlisted difference: %s", finding)
			all = false
		}
	}
	return all
}

// unused returns the patterns of some kinds that no finding has needed.
func (j *judge) unused(kinds ...string) []string {
	var unused []string
	for _, difference := range j.differences {
		for _, pattern := range difference.Allows {
			kind, _, _ := strings.Cut(pattern, " ")
			if _, used := j.used.Load(pattern); !used && slices.Contains(kinds, kind) {
				unused = append(unused, pattern)
			}
		}
	}
	return unused
}

// planFindings gives a line for each changed path.
func planFindings(kind, step string, changes []acctest.Change) []string {
	var findings []string
	for _, change := range changes {
		line := fmt.Sprintf("%s %s %s %s", kind, step, change.Address, change.Action)
		if len(change.Paths) == 0 {
			findings = append(findings, line)
		}
		for _, path := range change.Paths {
			findings = append(findings, line+" "+path)
		}
	}
	return findings
}

func TestEveryDifferenceHasItsReason(t *testing.T) {
	t.Parallel()
	for _, d := range newJudge(t).differences {
		if d.Types == "" || d.What == "" || d.Why == "" {
			t.Errorf("incomplete entry: %+v", d)
		}
	}
}
