// Package twins holds each ported resource to its SDKv2 twin. Its tests take
// their types from the ledger, their configurations from test/kit/samples and
// test/kit/scenarios, and so cover a new port with no new test.
package twins
