// Package projects holds the framework types of the projects area.
package projects
