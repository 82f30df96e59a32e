// Package access has the operations on what users may do: roles, their bindings, member lists, audit policies and
// feature flags.
package access
