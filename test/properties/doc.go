// Package properties holds every resource to the same properties, on the walks of test/kit/samples.
package properties
