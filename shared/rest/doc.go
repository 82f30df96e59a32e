// Package rest is the transport. It knows how Rancher's APIs answer, fail and page, and none of their types.
//
// A request goes down through it once:
//
//	pages.go    Client.List asks for one page after another
//	call.go     Client.Call and Client.CallOnce send a request with retries
//	outage.go   a cluster that has been unreachable for too long is not asked again
//	retry.go    Retry decides which failures are worth another attempt
//	send.go     Client.Send makes one attempt, through norman, over the pool of server.go
//	starting.go an empty 404 from an API that is still starting is told from a missing type
//	errors.go   an answer that was not asked for becomes an Error, with no secret in it (redact.go)
//
// What depends on a type comes down with the request, as its [Rules] and its Precondition.
package rest
