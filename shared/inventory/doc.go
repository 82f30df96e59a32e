// Package inventory lists the objects of each type for `terraform query` and the plural data sources,
// and tells the objects that users made from those that Rancher or Kubernetes made.
package inventory
