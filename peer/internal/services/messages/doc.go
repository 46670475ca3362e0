// Package messages sends and receives updates, interactions, deletions and requests for values.
//
// # Sending
//
// A send takes three steps, and changes nothing before the last. So a send that must wait can simply be made again.
//
//  1. It is planned. Its values are sorted into outgoing records, one for each combination of order, lane and regions,
//     and each record is given the federates that subscribe to any of its values.
//  2. It is admitted, if its time is allowed and all its receivers have room. If they have none, the error is a flow.Wait.
//  3. Its records are written to the outbox.
//
// # Receiving
//
// A record is queued as it came, and keeps a hold on the block of memory that it came in. It is decoded when the turn
// of its callback comes, and only then filtered by the federate's subscriptions, which may have changed meanwhile.
// Records that follow each other in a block are queued as one run, if nothing can have to single one of them out.
// Three things need to look at a record sooner: a deletion, a real-time policy, and a request for the next message.
//
// # Invariants
//
//   - The records of one sender on one lane are queued in the order in which they were sent.
//   - No callback is made about an object before that of its discovery, or after that of its removal.
//   - Callbacks never overlap, so one receiver holds the arguments of them all.
//
// # Files
//
// update.go, interaction.go, directed.go and deletion.go have one service each. They share plan.go and send.go.
// repeat.go lets an update use the plan of the one before it.
// rate.go reduces update rates, rti.go sends for the MOM, and result.go for microservices.
// arrival.go queues what comes, filter.go decides what the federate wants of it, and callback.go makes the callback.
// accepted.go spares the filter an update that is like the one before it. preload.go reads ahead in the queue.
// dropped.go finds the last values that the filter has dropped.
// removal.go is for objects that go without a deletion. request.go and provide.go are the two ends of a request for values.
// observers.go copies messages for observers, and answers their questions.
// tools.go has the rules for tools such as the recorder, and save.go what a save needs to know of waiting messages.
package messages
