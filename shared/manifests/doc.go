// Package manifests reads, writes and waits for Kubernetes objects of any kind, through a cluster's own API.
//
// [Manifest] is one object, which it writes by server-side apply. [Patch] sets some fields of somebody else's object.
// [Drift] compares a manifest with its live object. Package sets builds on these for a whole file.
package manifests
