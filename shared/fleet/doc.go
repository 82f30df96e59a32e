// Package fleet has the operations on Fleet's workspaces, cluster groups and sources (GitRepos and HelmOps).
package fleet
