// Package bench is `make bench`, and the tests that hold the provider to its request counts.
package bench
