// Package federation is federation management: joining, resigning, FOM modules, the feature level and synchronization points.
//
// All of its state follows the ledger, and so is the same at every member. Peers of different builds can be members
// together, and two invariants keep them from diverging:
//
//   - Every member has the same merged model. Each merges the modules itself, and compares a digest of the result with the
//     steward's, which comes in the snapshot and in every join that brings modules. A member whose digest differs leaves.
//   - Every member knows the execution's feature level. The level starts at the oldest that the creator knows, and an entry
//     raises it only if every federate knows the new one. Any other member that does not know the level leaves.
//
// The files are these:
//
//   - federation.go makes the part, and writes its snapshot and status.
//   - join.go and leave.go have the entries by which federates come and go, and by which the execution ends.
//   - expectation.go and guards.go check a join or a resignation, and namesakes.go deals with another execution of the same name.
//   - level.go has the feature level.
//   - modules.go sends and merges FOM modules, merges.go keeps large merges from under the lock, and digest.go compares the results.
//   - points.go has the synchronization points.
//   - save.go writes and reads the sections of a save.
package federation
