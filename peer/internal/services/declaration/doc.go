// Package declaration is declaration management. It keeps what this federate publishes, and what every federate subscribes to.
//
// Subscriptions and their regions are sent to all federates, so a sender can tell exactly who wants a message.
// Publications are never sent. The package has these words:
//
//   - A Topic is one thing that can be subscribed to, such as an attribute at a class.
//   - An Area is a region in which a federate subscribes. A subscription with the default region is called plain.
//   - An Interest sums up one federate's subscriptions to one topic.
//   - An Audience sums up all federates' interests in a topic, at its class and above.
//
// These hold between calls:
//
//   - Each federate has one table here. The same code changes this federate's table and, when their records come, the others'.
//   - An Interest exists only while it has a subscription. This federate's areas do so too. Another's area comes
//     in a record of its own, just before its first subscription.
//   - Every area is in one of two indexes: that of this federate's areas, or that of the others'.
//   - Audiences are cached. A change that could alter one makes all audiences of that Kind out of date.
//
// declaration.go has the part and its listeners. topic.go, table.go and area.go have the types above. subscribe.go changes
// and sends subscriptions, and everything.go subscribes for a tool. match.go, audiences.go and demand.go answer who wants what.
// groups.go joins multicast groups, publish.go keeps publications, and save.go saves it all.
package declaration
