// Package wire is what all parts share of the wire format. docs/formats.md gives the rule for adding to that format.
//
// The files are these:
//
//   - codec.go writes and reads numbers, texts, lists and records.
//   - section.go writes and reads tagged sections.
//   - level.go has the feature levels, and the errors of a peer that cannot follow an execution.
//   - seal.go encrypts and authenticates datagrams.
//   - block.go pools and compresses buffers.
//   - ring.go is the queue in which buffers and callbacks wait.
package wire
