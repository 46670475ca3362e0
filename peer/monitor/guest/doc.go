// Package guest holds the tools that join a federation as a federate: Record, Replay and Send.
// A guest achieves every synchronization point, and is no part of a save.
package guest

// A guide to the files.
//
// guest.go is the federate that all three tools are built on. It runs callbacks only on the goroutine that uses it,
// and repeats any service that a save or a restore refuses. send.go and record.go are the first two tools.
//
// A recording is a list of events in the order in which the recorder received them. file.go gives its format.
// A replay reads the file three times:
//
//  1. branch.go finds the events that no restore undid.
//  2. outline.go gathers the FOM, the retractions, and the least timestamp that is still to come after each event.
//  3. replay.go decides when to send each message, and stage.go sends it with the handles of the live federation.
//
// The recorder is not time constrained, so timestamps may go back and forth in the file. The replay therefore holds each
// timestamped message until every message that is still to come has a greater timestamp. It never advances its own
// time past a message that it holds or has yet to read.
