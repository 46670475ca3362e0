package fedpro

import (
	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

func (r *relay) discover(d peer.Discovery) {
	w := putHandle(putHandle(r.begin(m.DiscoverObjectInstance), 1, d.Object), 2, d.Class).Text(3, d.Name)
	if r.conveysProducer() {
		putHandle(w, 4, d.Producer)
	}
	r.send(w)
}

// conveysProducer follows the FOM's switch in 1516-2010, where the producer selects another
// overload of discovery that most federates do not override.
func (r *relay) conveysProducer() bool {
	if !r.evolved {
		return true
	}
	model, err := r.peer.Model()
	return err == nil && model.Switches.ConveyProducingFederate
}

func (r *relay) reflect(in peer.Reflection) {
	w := r.beginMessage(m.ReflectAttributeValues, &in.Message)
	putValues(putHandle(w, 1, in.Object), 2, in.Values)
	r.send(putStamp(putRegions(putOrigin(w, 3, &in.Message), 6, in.Regions), 7, &in.Message))
}

func (r *relay) receive(in peer.Interaction) {
	w := r.beginMessage(m.ReceiveInteraction, &in.Message)
	putValues(putHandle(w, 1, in.Class), 2, in.Values)
	r.send(putStamp(putRegions(putOrigin(w, 3, &in.Message), 6, in.Regions), 7, &in.Message))
}

func (r *relay) receiveDirected(in peer.Interaction) {
	w := r.beginMessage(m.ReceiveDirectedInteraction, &in.Message)
	putValues(putHandle(putHandle(w, 1, in.Class), 2, in.Object), 3, in.Values)
	r.send(putStamp(putOrigin(w, 4, &in.Message), 7, &in.Message))
}

func (r *relay) remove(in peer.Removal) {
	w := r.beginMessage(m.RemoveObjectInstance, &in.Message)
	putHandle(putView(putHandle(w, 1, in.Object), 2, in.Tag), 3, in.Producer)
	r.send(putStamp(w, 4, &in.Message))
}

// beginMessage chooses between a callback and its twin with a time, which is numbered next.
func (r *relay) beginMessage(kind m.Callback, in *peer.Message) *m.Writer {
	if in.Time.IsSet() {
		kind++
	}
	return r.begin(kind)
}

// putOrigin adds three fields from n on.
func putOrigin(w *m.Writer, n m.Field, in *peer.Message) *m.Writer {
	return putHandle(putHandle(putView(w, n, in.Tag), n+1, in.Transportation), n+2, in.Producer)
}

// putStamp adds up to four fields from n on, if the message has a time.
func putStamp(w *m.Writer, n m.Field, in *peer.Message) *m.Writer {
	if in.Time.IsSet() {
		putEnum(putEnum(putTime(w, n, in.Time), n+1, in.SentOrder), n+2, in.ReceivedOrder)
	}
	if in.Retraction.Valid() {
		putRetraction(w, n+3, in.Retraction)
	}
	return w
}

func putRegions(w *m.Writer, n m.Field, extents []peer.Extent) *m.Writer {
	if len(extents) == 0 {
		return w
	}
	w.Begin(n)
	for _, extent := range extents {
		w.Begin(1)
		for _, bounds := range extent {
			putRange(putHandle(w.Begin(1), 1, bounds.Dimension), 2, bounds).End()
		}
		w.End()
	}
	return w.End()
}
