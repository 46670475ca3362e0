// Package ledger keeps the replicated log of one execution, and with it who the members are.
// It knows no HLA: entries are opaque to it, and an [App] gives them their meaning.
//
// # The log
//
// One member, the steward, puts the entries in order. A member sends its request to the steward, and the
// steward sends the entry to everyone. Each says that it holds the entry, and the steward then commits it.
//
// An entry is applied only once every member that is not cut off holds it. So all members apply the same
// entries in the same order, the log of any survivor has all that was ever applied, and it is safe to advance
// to a position that any member names.
//
// # The states of this member
//
//	admitted -> loading -> running -> ended
//
// An admitted member knows only the steward, and waits for the snapshot. A loading member knows all members
// and answers them, while its App reads the rest of the snapshot. A running member applies entries. The founder
// of an execution starts as running. A member can end in any state, and it stays ended.
//
// # The states of another member, as this one sees it
//
//	answering <-> unanswering <-> missing <-> overdue -> cut off -> opposed -> removed
//
// A member is unanswering while the link waits for its answer. It is missing once that has lasted for a
// heartbeat interval, and overdue once that has lasted for its grace, which is the silence that its settings allow.
// An answer takes it back to the start.
//
// There is no way back from being cut off: this member never reads from it again. A member is cut off when it is
// overdue and the rest are a quorum, when it is known to have ended (it is then "gone"), or when another member
// has cut it off. The members that are not cut off are this member's side. This member opposes one that it has cut
// off, which means that it votes for the removal, once its promise to that one has lapsed. The steward of the side
// commits the removal when the whole side has voted for it and the side is a quorum.
//
// # Why two sides never both carry on
//
// Unless the execution lets each side carry on alone, a side needs a majority of the voters. Two majorities
// cannot exist at once. The difficulty is that a voter which has crashed or is stopped should not be counted, or
// else one of two federates could never survive the other. Such a voter is "excused", and counts on neither
// side. A member excuses it only with proof that it has not voted against that member, and never will:
//
//   - Members exchange heartbeats. Whoever reads one promises not to oppose its sender for a term, and the
//     sender holds a lease for a little less than that. A member that ends within its lease has "abstained".
//   - A note that the host of a stopped member has acknowledged is read before that member can vote. A first
//     kind of note, the knock, renews its promise. A second kind, the notice, takes its vote away.
//
// These rules assume that clocks run at nearly the same rate, and that a peer which runs reads a note within
// readingTime. A peer that has not run for that long notices it, and reads its notes before it votes.
//
// # The files
//
// The log is in request.go, steward.go, log.go, apply.go and admission.go, and records.go has what travels.
// member.go and roster.go say who the members are, and neighbours.go which of them hold watch connections.
// events.go takes the host's news of them. The files about a removal are best read in this order:
//
//   - detector.go finds members missing and overdue, and heartbeat.go asks them for signs of life.
//   - accuse.go cuts off the overdue members, or holds on while too few answer.
//   - view.go keeps who is cut off and opposed, vote.go has the votes, and install.go commits the removal.
//   - quorum.go says which side may do that, and excuse.go which members it need not count.
//   - lease.go and notes.go supply the two kinds of proof.
//   - stall.go and aborts.go deal with this peer's own pauses, and with broken connections that look like an end.
package ledger
