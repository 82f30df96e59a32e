// Package release tests what a user installs: `make install`, `make dist`, and switching from the incumbent and back.
package release
