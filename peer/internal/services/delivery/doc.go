// Package delivery holds a federate's callbacks until they may run.
//
// # States
//
// A waiting callback is an Item. It is in exactly one of five places in the Queue:
//
//   - It is ready if it only waits for those before it to run.
//   - It is held if it is a receive-order message for a constrained federate that is not advancing. See Hold.
//   - It is stamped if it is a timestamp-order message that waits for its time. See Release.
//   - It is postponed if a part must first finish work that came before its cause. See Postpone.
//   - It is interjected if it belongs to a save or a restore. Those go before all others, and are
//     the only ones that run while the queue is suspended.
//
// A held or stamped item becomes ready in the end, by way of the postponed ones if there are any. The core takes
// one ready item at a time, calls its handler's Prepare under the lock, and then calls Invoke without the lock.
//
// # Invariants
//
//   - Ready, held and postponed callbacks each keep the order in which they came.
//   - An item that has a Block has one hold on it. Whoever takes the item from the queue releases that hold.
//   - Bytes is the sum of the costs of all items. Package flow compares it with the limit, and asks senders to wait.
//     The queue itself never refuses or drops a callback for lack of room.
//
// # Files
//
//	item.go      Items and their handlers.
//	queue.go     The Queue, with its ready and held callbacks.
//	line.go      The first-in, first-out line that those wait in.
//	stamped.go   Messages that wait for their time; compact.go frees the blocks that they would keep.
//	postpone.go  Postponed callbacks.
//	suspend.go   Suspension, and interjected callbacks.
//	cost.go      The memory that items are charged for.
//	merge.go     Merging callbacks that repeat each other; advice.go merges advisories that undo each other.
//	overhear.go  Finding out which callback a handler makes.
package delivery
