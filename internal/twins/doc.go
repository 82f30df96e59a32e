// Package twins holds each ported resource to its SDKv2 twin. Its tests take
// their types from the ledger, their configurations from internal/samples and
// internal/scenarios, and so cover a new port with no new test.
package twins
