// Package link carries the messages of one execution between its members, over UDP multicast and unicast,
// and through shared memory.
// A Link has no socket, timer or goroutine. Its owner hands it datagrams and the time, and calls Tick at its Deadline.
//
// # From a record to a delivery
//
// A caller writes a record between Begin and End. Records for the same receivers collect in a batch. Flush closes each
// batch, which makes it a message, and so does a record that no longer fits. The message is cut into fragments of one
// datagram each, and these are sent in bursts as the windows of its receivers allow. A receiver puts the fragments in
// order, joins them, and hands the message to Config.Deliver.
//
// There are three reliable lanes: control, urgent and data. A sender numbers the fragments of a lane in one sequence,
// whoever they are for. Those that are for one receiver form a chain: each fragment names its receivers and, for each,
// the fragment before it. A receiver therefore sees a gap in its chain no matter how the fragments came, whether by
// multicast, by unicast or as a repair.
//
// # States
//
// At the sender, a message is in one of three states.
//
//   - It is queued while a window is full, or while a message that it must follow has not left or been acknowledged.
//     On the control lane, later batches for the same receivers may be added to it meanwhile.
//   - It is in flight once it has been sent. The sender repairs the fragments that a receiver asks for. If a receiver
//     does not acknowledge within the retransmission timeout, the sender probes it, with exponential backoff.
//   - It is done when every receiver has acknowledged it or has been removed. A best-effort message is done once sent.
//
// At the receiver, a fragment is in one of three states.
//
//   - It is missing if a later fragment or a probe has shown that it exists. The receiver asks for it with a negative
//     acknowledgement (NAK) once the reordering window has passed, and again after each timeout.
//   - It is buffered if it has come, but its predecessor or the urgent message that it must follow has not.
//   - It is taken once it has been added to its message. The receiver's acknowledgement is the last fragment taken.
//
// # Invariants
//
//   - On each reliable lane, a receiver gets the messages that a sender wrote for it exactly once, whole and in order.
//   - An urgent message may overtake messages of the data lane, but none of those overtakes it.
//   - A best-effort message may be lost. It is never delivered in part, twice, after a later best-effort message,
//     or before an earlier message of the data lane.
//   - A member gets nothing that was written for another holder of its slot.
//   - A multicast group is only a route. Wrong knowledge of who listens to it costs repairs, and no reliable message.
//     The same holds for shared memory, and whatever is lost there.
//   - The link never gives up on a receiver. It reports silence through Health, and the ledger decides on removal.
//
// # Files
//
// link.go and peers.go have the Link and its members, and header.go has the format of the datagrams.
//
// A message goes down through batch.go, compress.go, queue.go, burst.go, route.go and bundle.go, and a large one
// may pass through bulk.go, which seals on two cores. The sender's other rules are in window.go (congestion control),
// backpressure.go, priority.go and barrier.go (order across lanes and receivers),
// acknowledge.go (acknowledgements and probes) and repair.go.
//
// A datagram comes up through receive.go, chain.go or besteffort.go, and assemble.go. The receiver asks for what is
// missing in gaps.go, after the wait that reorder.go sets.
//
// The paths are measured in roundtrip.go (round-trip time and timeouts), multicast.go (whether multicast works) and
// pathmtu.go. pieces.go carries fragments that have become too large for their path. siblings.go has the rules for
// the members that shared memory reaches.
//
// The scripts in testdata show all of this datagram by datagram.
package link
