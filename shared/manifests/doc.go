// Package manifests has the operations on Kubernetes objects of any kind, which are written by server-side apply.
package manifests
