// Package manual tests the manual: it follows the guides with a real CLI, and checks the reference's examples and descriptions.
package manual
