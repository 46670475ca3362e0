package fedpro

import (
	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
	"github.com/meshrti/meshrti/peer/fedpro/internal/session"
)

// relay sends a peer's callbacks on to its client. They never run at once, so they share one writer.
type relay struct {
	session *session.Session
	peer    *peer.Peer
	evolved bool
	strict  *strictTime
	out     m.Writer
}

func begin(w *m.Writer, kind m.Callback) *m.Writer { return w.Reset().Begin(m.Field(kind)) }

func connectionLost(reason string) []byte {
	return begin(&m.Writer{}, m.ConnectionLost).Text(1, reason).Finish()
}

func (r *relay) begin(kind m.Callback) *m.Writer { return begin(&r.out, kind) }

func (r *relay) send(w *m.Writer) { r.session.Push(w.Finish()) }

// conclude sends the callback that ends a request.
func (r *relay) conclude(ends request, w *m.Writer) {
	r.session.PushWithReceipt(w.Finish(), r.strict.expect(ends))
}

func (r *relay) callbacks() peer.Callbacks {
	c := peer.Callbacks{
		ConnectionLost: func(cause error) { r.session.Push(connectionLost(cause.Error())) },

		SynchronizationPointRegistrationSucceeded: r.text(m.SynchronizationPointRegistrationSucceeded),
		SynchronizationPointRegistrationFailed: func(label string, reason peer.SynchronizationFailure) {
			r.send(putEnum(r.begin(m.SynchronizationPointRegistrationFailed).Text(1, label), 2, reason))
		},
		AnnounceSynchronizationPoint: func(label string, tag []byte) {
			r.send(r.begin(m.AnnounceSynchronizationPoint).Text(1, label).Bytes(2, tag))
		},
		FederationSynchronized: func(label string, failed []peer.FederateHandle) {
			r.send(putHandles(r.begin(m.FederationSynchronized).Text(1, label), 2, failed))
		},

		ObjectInstanceNameReservationSucceeded:         r.text(m.ObjectInstanceNameReservationSucceeded),
		ObjectInstanceNameReservationFailed:            r.text(m.ObjectInstanceNameReservationFailed),
		MultipleObjectInstanceNameReservationSucceeded: r.texts(m.MultipleObjectInstanceNameReservationSucceeded),
		MultipleObjectInstanceNameReservationFailed:    r.texts(m.MultipleObjectInstanceNameReservationFailed),
		DiscoverObjectInstance:                         r.discover,
		ReflectAttributeValues:                         r.reflect,
		ReceiveInteraction:                             r.receive,
		ReceiveDirectedInteraction:                     r.receiveDirected,
		RemoveObjectInstance:                           r.remove,
		AttributesInScope:                              r.attributes(m.AttributesInScope),
		AttributesOutOfScope:                           r.attributes(m.AttributesOutOfScope),
		ProvideAttributeValueUpdate:                    r.tagged(m.ProvideAttributeValueUpdate),

		TimeRegulationEnabled:  r.time(regulation, m.TimeRegulationEnabled),
		TimeConstrainedEnabled: r.time(constraint, m.TimeConstrainedEnabled),
		TimeAdvanceGrant:       r.time(advance, m.TimeAdvanceGrant),
		RequestRetraction:      func(h peer.RetractionHandle) { r.send(putRetraction(r.begin(m.RequestRetraction), 1, h)) },
	}
	r.addAdvisories(&c)
	r.addTransportation(&c)
	r.addOwnership(&c)
	r.addSaves(&c)
	if r.evolved { // which has no such callback, and gets a plain grant for a flush
		c.FederateResigned = r.text(m.ConnectionLost)
	} else {
		c.FederateResigned = r.text(m.FederateResigned)
		c.FlushQueueGrant = func(granted, optimistic peer.Time) {
			r.conclude(advance, putTime(putTime(r.begin(m.FlushQueueGrant), 1, granted), 2, optimistic))
		}
	}
	return c
}

func (r *relay) addAdvisories(c *peer.Callbacks) {
	c.StartRegistrationForObjectClass = ofClass[peer.ObjectClassHandle](r, m.StartRegistrationForObjectClass)
	c.StopRegistrationForObjectClass = ofClass[peer.ObjectClassHandle](r, m.StopRegistrationForObjectClass)
	c.TurnInteractionsOn = ofClass[peer.InteractionClassHandle](r, m.TurnInteractionsOn)
	c.TurnInteractionsOff = ofClass[peer.InteractionClassHandle](r, m.TurnInteractionsOff)
	c.TurnUpdatesOffForObjectInstance = r.attributes(m.TurnUpdatesOffForObjectInstance)
	c.TurnUpdatesOnForObjectInstance = func(object peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, rate string) {
		if rate == "" {
			r.send(r.about(m.TurnUpdatesOnForObjectInstance, object, attributes))
		} else {
			r.send(r.about(m.TurnUpdatesOnForObjectInstanceWithRate, object, attributes).Text(3, rate))
		}
	}
}

func (r *relay) addTransportation(c *peer.Callbacks) {
	c.ConfirmAttributeTransportationTypeChange = func(object peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, t peer.Transportation) {
		r.send(putHandle(r.about(m.ConfirmAttributeTransportationTypeChange, object, attributes), 3, t))
	}
	c.ReportAttributeTransportationType = func(object peer.ObjectInstanceHandle, attribute peer.AttributeHandle, t peer.Transportation) {
		r.send(putHandle(putHandle(putHandle(r.begin(m.ReportAttributeTransportationType), 1, object), 2, attribute), 3, t))
	}
	c.ConfirmInteractionTransportationTypeChange = func(class peer.InteractionClassHandle, t peer.Transportation) {
		r.send(putHandle(putHandle(r.begin(m.ConfirmInteractionTransportationTypeChange), 1, class), 2, t))
	}
	c.ReportInteractionTransportationType = func(federate peer.FederateHandle, class peer.InteractionClassHandle, t peer.Transportation) {
		r.send(putHandle(putHandle(putHandle(r.begin(m.ReportInteractionTransportationType), 1, federate), 2, class), 3, t))
	}
}

func ofClass[H handle](r *relay, kind m.Callback) func(H) {
	return func(class H) { r.send(putHandle(r.begin(kind), 1, class)) }
}

func (r *relay) text(kind m.Callback) func(string) {
	return func(text string) { r.send(r.begin(kind).Text(1, text)) }
}

func (r *relay) texts(kind m.Callback) func([]string) {
	return func(texts []string) {
		w := r.begin(kind)
		for _, text := range texts {
			w.Text(1, text)
		}
		r.send(w)
	}
}

func (r *relay) time(ends request, kind m.Callback) func(peer.Time) {
	return func(t peer.Time) { r.conclude(ends, putTime(r.begin(kind), 1, t)) }
}

// about begins a callback about some attributes of an object.
func (r *relay) about(kind m.Callback, object peer.ObjectInstanceHandle, attributes []peer.AttributeHandle) *m.Writer {
	return putHandles(putHandle(r.begin(kind), 1, object), 2, attributes)
}

func (r *relay) attributes(kind m.Callback) func(peer.ObjectInstanceHandle, []peer.AttributeHandle) {
	return func(object peer.ObjectInstanceHandle, attributes []peer.AttributeHandle) {
		r.send(r.about(kind, object, attributes))
	}
}

func (r *relay) tagged(kind m.Callback) func(peer.ObjectInstanceHandle, []peer.AttributeHandle, []byte) {
	return func(object peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, tag []byte) {
		r.send(r.about(kind, object, attributes).Bytes(3, tag))
	}
}
