// Package workloads has the operations on what runs in a cluster: secrets, config maps, storage classes, Helm
// repositories and apps.
package workloads
