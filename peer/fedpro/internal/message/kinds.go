// Package message reads and writes the protocol buffers of the Federate Protocol.
//
// Each of the standard's messages numbers its fields from 1 in the order of the service's arguments.
// Package servicetable has that order, so the code that names fields is generated from it, and not from .proto files.
package message

import "google.golang.org/protobuf/encoding/protowire"

// Field is a field number.
type Field = protowire.Number

// Call is the field number of a request in CallRequest. That of its response in CallResponse is one more.
type Call int

// Exception is the field of a CallResponse that reports a failure.
const Exception = 1

// Callback is the field number of a callback in CallbackRequest.
type Callback int
