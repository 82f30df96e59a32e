// Package workloads holds the framework types of the workloads area.
package workloads
