// Package manual tests what the manual quotes: its examples, and the descriptions in the served schema.
package manual
