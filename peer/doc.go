// Package peer is an HLA run-time infrastructure that a federate embeds. There is no server:
// the peers of a domain find each other and agree among themselves.
//
// Services, callbacks and errors have the names of IEEE 1516.1. Every method is safe from
// any goroutine. Sends copy their arguments before they return.
//
// # Writing a federate
//
// A federate takes these steps. The program cmd/examples/hello shows them in code, and so do the package's examples.
//
//  1. It calls [Join] with a [Federation], which names the execution and its FOM, and with a [Config], which holds its
//     [Callbacks]. The first federate to come creates the execution. [Connect] and the standard's services do the same
//     step by step.
//  2. It looks up handles with [Peer.ObjectClass] and [Peer.InteractionClass].
//  3. It declares what it sends and receives, with [Peer.PublishObjectClassAttributes],
//     [Peer.SubscribeObjectClassAttributes], [Peer.PublishInteractionClass] and [Peer.SubscribeInteractionClass].
//  4. If it keeps logical time, it calls [Peer.Regulate] and [Peer.Constrain].
//  5. It meets the others with [Peer.WaitForFederates] and [Peer.Synchronize].
//  6. It sends with [Peer.RegisterObjectInstance], [Peer.UpdateAttributeValues] and [Peer.SendInteraction].
//     The option [At] gives a message a timestamp.
//  7. It receives by running callbacks, in [Peer.AdvanceTo] if it keeps time and in [Peer.Evoke] if it does not.
//     With the callback model [Immediate], they run by themselves.
//  8. It calls [Peer.Close], which resigns.
//
// # Values
//
// The RTI carries values as bytes. Package [github.com/meshrti/meshrti/omt/encoding] has the standard's encodings, and
// package [github.com/meshrti/meshrti/peer/typed] sends and receives Go structs. The bytes that a callback is given can be
// used only until it returns, so it must decode or Clone what it wants to keep.
//
// This sends a number as the attribute fuel:
//
//	values := []peer.AttributeValue{{Handle: fuel, Data: encoding.Float64BE.Encode(0.5)}}
//	_, err := p.UpdateAttributeValues(ctx, object, values)
//
// And this callback reads it:
//
//	ReflectAttributeValues: func(r peer.Reflection) {
//		if view, ok := r.Values.Get(fuel); ok {
//			level, err := encoding.Float64BE.Decode(view.Clone())
//			fmt.Println(r.Object, level, err)
//		}
//	},
//
// # Errors
//
// Errors wrap the standard's exceptions, such as [ErrAttributeNotOwned], for errors.Is. A wait whose context ends returns
// a [WaitError], which names the federates that it was waiting for.
//
// # Types
//
// Callbacks, the messages and several other types are aliases of those in package [hla]. The documentation of
// each gives the command that shows its fields, such as
//
//	go doc peer/hla.Callbacks
package peer

// A guide to the files.
//
// Every exported method of Peer is generated from package servicetable, with its documentation, into services_gen.go.
// It takes the peer's lock, refuses the call if the federate is in the wrong state, and has the MOM report it.
// What the service does is in its handler, which has the method's name with a small first letter. The handlers are
// written by hand, in a file for each group of services, such as time.go. A handler checks the arguments, and then
// calls the parts in peer/internal/services that hold the state. servicetable.Kind describes the shapes of handlers.
//
// The files reports.go and orders.go hold what the generated reports_gen.go and orders_gen.go need for the MOM.
