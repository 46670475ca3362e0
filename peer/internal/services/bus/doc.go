// Package bus connects the parts of one execution to the network, to the ledger and to the federate's callbacks.
// A part is one group of services, such as objects or timing.
//
// The bus is a set of pieces, and each part is given only those that it uses. No part holds the link or the ledger.
//
//	Piece       File           Job
//	Roster      roster.go      It says who has joined. Parts can only read it.
//	FOM         fom.go         It holds the object model and the time scale, and checks handles.
//	Outbox      outbox.go      It sends records to other federates. See also fence.go, pending.go and links.go.
//	Entries     entries.go     It proposes entries to the ledger.
//	Callbacks   callbacks.go   It queues callbacks for this federate.
//	Scheduler   scheduler.go   It runs the parts' deferred work and their timers.
//	Registry    registry.go    It takes a part's hooks and handlers when the part is made.
//	Dispatcher  dispatcher.go  It passes records and entries to those handlers. Only the core uses it.
//	Membership  membership.go  It changes the roster and runs the hooks that follow. See also sections.go.
//
// The numbers of the records and entries are in kinds.go. A Cursor, in cursor.go, goes through the records of a received message.
//
// # States
//
// A peer is a member of the execution from its admission to the ledger. It is also a federate while Roster.Self
// is not nil, which is from the entry that joins it to the entry that removes it. So a part has two kinds of state:
//
//   - Shared state changes only when an entry is applied. Every member keeps it, joined or not, and it must change
//     alike at all of them. A new member gets it from a snapshot.
//   - Local state exists only while this peer is a federate. Service calls and records change it.
//
// # Invariants
//
//   - Everything runs under the core's lock, and nothing blocks.
//   - A record is handled only if its sender and this peer are both federates, and only if it was sent after this one joined.
//   - An entry takes effect after every reliable record that its proposer sent before it.
//   - A record or an entry never overtakes the news of a subscription that its sender knew of. See fence.go.
//
// # Work for the core
//
// A part does not flush the link or call other parts' deferred work. It asks for that, and the core collects the requests
// at the end of each service call and of each run of datagrams, as the user of etcd's raft collects a Ready:
//
//	The part calls               The core calls
//	Scheduler.RequestReconcile   Scheduler.Reconcile
//	Scheduler.SetAlarm           Scheduler.Deadline and Scheduler.Tick
//	Outbox.RequestFlush          Outbox.TakeFlushRequest
//	Outbox.DelayFlush            Outbox.TakeFlushDelay
//
// Whatever a caller needs to know at once is a return value.
package bus
