// Package objects keeps an execution's object instances: which exist, who owns what, and which this federate knows.
//
// # The states of an object
//
// An object starts private. Its registrant announces it to every federate on the data lane, and the ledger never hears of it.
// It becomes shared, which means part of the ledger's state, when its ownership is first in question or it outlives its
// registrant. It stays shared until an entry has the ledger forget it. A member that is no federate keeps only shared objects.
//
// Apart from that, each federate has its own view of an object, which passes through these states:
//
//  1. Undiscovered. The object is in the table, and Known is 0.
//  2. Discovered. Known is its class here, and the callback is queued. An object that this federate registers skips to the next state.
//  3. Told. The callback has run, so the federate may name the object in services.
//  4. Deleted. The deletion has come, and the callback may be waiting for its time.
//  5. Removed. The federate is done with it. It leaves the table, unless it is still shared.
//
// A local deletion returns an object to the first state. A retracted deletion revives it.
//
// # Invariants
//
//   - Records and entries about one object come by different paths, in any order. Each federate's registrations are numbered
//     and counted in a tally, which tells an object that has yet to come from one that has gone.
//   - What an entry does to shared state depends only on shared state, and never on this federate's view.
//   - A federate uses an attribute only while the ledger gives it that attribute. It stops before its divestiture is
//     applied, and starts only when its notification runs.
//   - Update regions are never sent to others. Their owner tells each subscriber the attribute's scope, which says whether
//     the regions overlap that subscriber's. It does so before it sends the subscriber anything else about the object.
//
// # Files
//
// objects.go has the part and listeners.go its listeners. object.go, descriptor.go and holdings.go have the types, and
// table.go finds objects. register.go, delete.go, introduce.go and greet.go tell other federates which objects exist.
// names.go reserves names, and management.go makes the MOM's objects. share.go and departure.go keep the ledger's side,
// and owner.go and handover.go change owners. orphans.go serves the adoption of objects that nobody may delete.
//
// At an owner, associate.go keeps update regions, and within.go finds objects by them. rescope.go works out scopes, and
// scopes.go sends them. batch.go and backlog.go put that work off when there is much of it.
// preload.go reads ahead when objects are too many for the processor's caches.
// At a subscriber, inscope.go keeps the scopes, and discover.go acts on them. save.go saves it all.
// walk.go takes a job of the backlog through all objects. tools.go serves the recorder, the replay and the search.
package objects
