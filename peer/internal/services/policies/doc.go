// Package policies applies a federate's real-time policies to its messages.
//
// Package messages asks it at each step of a send and of an arrival, but only while it is Active.
// It never calls that package. The one thing that it sends, a last value, it writes to the outbox itself.
//
// # At the sender
//
//   - Priority moves a receive-order message to the urgent lane. Such a message about an object waits until
//     its receivers have what it must not overtake: the object's registration, its scopes and its earlier values.
//   - A latency budget has the outbox flushed sooner or later than usual.
//   - The last value of an attribute is cached, with the federates that have it. Any other that comes to want it is
//     sent it when the parts next reconcile. One that has no room is owed it, and gets the latest once it has some.
//
// # At the receiver
//
//   - A value that has waited in the queue for longer than its lifespan is dropped in its turn.
//   - Keep-latest merges an update into a reflection that still waits. A value never so moves ahead of
//     another message about its object, because any such message stops the merging.
//   - A deadline starts with each value that arrives, and causes a callback if it passes before the next.
//
// Apart from deadlines and budgets, no policy touches a message that is in timestamp order.
//
// # Files
//
// policies.go has the part and finds a topic's policy, and check.go refuses invalid ones. priority.go, budget.go and
// lastvalue.go are the sender's side. arrival.go, latest.go and deadline.go are the receiver's.
// dropped.go has both sides of a last value that a receiver has dropped. save.go is for saves.
package policies
