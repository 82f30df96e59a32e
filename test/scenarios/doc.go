// Package scenarios applies each folder of testdata/scenarios step by step, plans again, imports and destroys.
package scenarios
