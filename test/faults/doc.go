// Package faults holds the provider to what it promises when Rancher misbehaves.
//
// Most of its tests run in a testing/synctest bubble, on a stand-in in memory. The provider then has the pauses and
// timeouts that users get, a wait costs nothing, and "within two seconds" is exact.
//
// `make test` runs a sample of the sweep, and `make faults` all of it. SEED picks the sample and the order.
package faults
