// Package guides holds the tests that follow the guides to service accounts and to adopting a Rancher,
// with a real CLI, and that run the examples of the features in them.
package guides
