// Package clusters has the operations on the clusters of the v3 API, with their hosted pools, agents, registration
// tokens and kubeconfigs.
package clusters
