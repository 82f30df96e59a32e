// Package projects has the operations on projects, the namespaces in them, and the quotas of both.
package projects
