// Package compat holds the provider to the incumbent: its schema, its state
// files and, under the build tag "compat", its binary.
//
// Each check reports findings, which are lines such as
//
//	schema rancher2_token.renew force_new
//	recorded token/1-create rancher2_token.timed update ttl
//	fails cluster-v2-unknown-ref/1-create
//	takeover token/1-create rancher2_token.timed update ttl
//	back token/1-create rancher2_token.timed replace ttl
//	released token/1-create rancher2_token.timed update ttl
//	effect token/2-update token/(tok timed) ttl
//
// "fails" is a step that the incumbent cannot apply or plan. A finding that no
// entry of differences.yaml allows fails the check.
package compat

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"
)

//go:embed differences.yaml
var differenceFile []byte

// Difference is one deliberate difference from the incumbent. The manual lists them all.
type Difference struct {
	// Types are the types that it concerns, without "rancher2_".
	Types string `json:"types"`
	// What this provider does, and Why, are a sentence each for users.
	What string `json:"what"`
	Why  string `json:"why"`
	// Step is for the few that can change a switcher's first plan, or that ask something of them. The guide to switching shows those.
	Step string `json:"step"`
	// Allows are the findings that it explains. A * stands for any text.
	Allows []string `json:"allows"`
}

// Differences returns the list.
func Differences() ([]Difference, error) {
	var all []Difference
	if err := yaml.UnmarshalStrict(differenceFile, &all); err != nil {
		return nil, fmt.Errorf("differences.yaml: %w", err)
	}
	return all, nil
}

// Explains returns the pattern that allows a finding, or "".
func (d Difference) Explains(finding string) string {
	for _, pattern := range d.Allows {
		if regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(finding) {
			return pattern
		}
	}
	return ""
}
