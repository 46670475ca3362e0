package monitor

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

const (
	// watchEvery is short enough to catch a new peer before it can have joined.
	watchEvery = 25 * time.Millisecond
	renewEvery = 400 * time.Millisecond
)

// Message is an update, an interaction or a deletion, as its sender sent it.
type Message struct {
	Federation string `json:"federation"`
	Execution  uint64 `json:"-"`
	Federate   string `json:"federate"`
	// Kind is "update", "interaction" or "deletion".
	Kind   string    `json:"kind"`
	Class  string    `json:"class"`
	Object string    `json:"object,omitempty"`
	Time   peer.Time `json:"time"`
	// Tag is in hexadecimal.
	Tag    string           `json:"tag,omitempty"`
	Values map[string]Value `json:"values"`
}

// Value is the bytes of an attribute or a parameter. As JSON it is decoded.
type Value struct {
	Data     []byte
	dataType string
	model    *Model
}

// MarshalJSON decodes v by its datatype.
func (v Value) MarshalJSON() ([]byte, error) { return v.model.Decode(v.dataType, v.Data), nil }

// Watcher hears of traffic, one call at a time.
type Watcher struct {
	// Federation, unless empty, is the only one to watch.
	Federation string
	// Ready, if set, is called once the peers that were in sight at the start are watched.
	Ready   func()
	Message func(Message) error
	// Found, if set, hears once of each execution. Its model is nil if the federation is not watched,
	// and Found then hears of it only while no federation is.
	Found func(federation string, model *Model)
	// Missed, if set, counts messages that the sender or the observer had no room for, or that were lost.
	Missed func(count uint64)
}

// watching is one run of Watch.
type watching struct {
	*Observer
	Watcher
	taps map[host.ID]*tap
	// names holds the executions of the latest surveys.
	names map[uint64]string
	// found holds the running executions that Found has heard of.
	found map[uint64]bool
	// foreign holds the peers that are federates of another federation than the watched one.
	foreign  map[uint64]bool
	surveyed time.Time
}

// tap is the lease under which one peer sends the observer copies of its messages.
type tap struct {
	renewed time.Time
	// seen is the number of the last message that was shown or missed, once counting is set.
	seen     uint64
	counting bool
}

// Watch shows what federates send, whether or not anybody subscribes, until ctx ends or w.Message fails.
// Each sender's messages come in order. Senders never wait for it, so it may miss some.
// An observer runs one Watch at a time.
func (o *Observer) Watch(ctx context.Context, w Watcher) error {
	if w.Missed == nil {
		w.Missed = func(uint64) {}
	}
	run := watching{Observer: o, Watcher: w, taps: map[host.ID]*tap{}}
	if err := run.refresh(ctx); err != nil {
		return err
	}
	if err := run.poll(ctx); err != nil {
		return err
	}
	if w.Ready != nil {
		w.Ready()
	}
	for {
		if err := bystander.Sleep(ctx, watchEvery); err != nil {
			return err
		}
		if err := run.poll(ctx); err != nil {
			return err
		}
	}
}

// refresh finds out which federations there are, and fetches their FOMs while they have peers to ask.
func (w *watching) refresh(ctx context.Context) error {
	s, err := w.snapshot(ctx)
	if err != nil {
		return err
	}
	names := map[uint64]string{}
	for id, name := range w.names {
		if w.knownModel(id) != nil { // Its last messages may still be on their way.
			names[id] = name
		}
	}
	w.names = names
	w.foreign = map[uint64]bool{}
	w.surveyed = time.Now()

	for _, f := range s.Federations {
		w.names[f.Execution] = f.Name
		if w.wants(f.Name) {
			_, _ = w.Model(ctx, f) // Without it, the federation's messages count as missed.
			continue
		}
		for _, p := range f.answering() {
			w.foreign[p.ID] = true
		}
	}
	if w.Found != nil {
		w.reportFound(s.Federations)
	}
	return nil
}

func (w *watching) reportFound(running []*Federation) {
	watchesAny := slices.ContainsFunc(running, func(f *Federation) bool { return w.wants(f.Name) })
	found := map[uint64]bool{}
	for _, f := range running {
		model := w.knownModel(f.Execution)
		switch {
		case w.found[f.Execution]: // It was reported before.
		case !watchesAny:
			w.Found(f.Name, nil)
		case w.wants(f.Name) && model != nil:
			w.Found(f.Name, model)
		default:
			continue
		}
		found[f.Execution] = true
	}
	w.found = found
}

func (w *watching) wants(federation string) bool {
	return w.Federation == "" || w.Federation == federation
}

// poll renews the taps that are due, and shows the copies that have come.
func (w *watching) poll(ctx context.Context) error {
	const surveyEvery = 2 * time.Second
	if time.Since(w.surveyed) > surveyEvery {
		if err := w.refresh(ctx); err != nil {
			return err
		}
	}

	peers := slices.DeleteFunc(w.node.Peers(), func(p gossip.Peer) bool { return w.foreign[p.ID] })
	var leases []*observe.Inquiry
	for _, p := range peers {
		t := w.tapOf(host.ID(p.ID))
		if time.Since(t.renewed) >= renewEvery {
			t.renewed = time.Now()
			leases = append(leases, inquiry(p, observe.TopicTap, 0))
		}
	}
	if err := w.core.Ask(ctx, renewEvery/2, leases); err != nil {
		return err
	}

	for _, batch := range w.core.TakeTraffic() {
		if err := w.show(ctx, batch); err != nil {
			return err
		}
	}
	for _, q := range leases {
		if errors.Is(q.Err(), observe.ErrNoAnswer) {
			continue
		}
		if q.Err() != nil {
			return fmt.Errorf("the peer at %v: %w", q.Addr, q.Err())
		}
		answer := wire.Read(q.Answer())
		lastSent := answer.Uint()
		w.countMissed(w.tapOf(q.Peer), lastSent)
	}

	for id, t := range w.taps {
		if time.Since(t.renewed) > time.Minute {
			delete(w.taps, id)
		}
	}
	return nil
}

func (w *watching) tapOf(id host.ID) *tap {
	if w.taps[id] == nil {
		w.taps[id] = &tap{}
	}
	return w.taps[id]
}

// countMissed counts as missed what has not come of a sender's messages up to number.
func (w *watching) countMissed(t *tap, number uint64) {
	if t.counting && number > t.seen {
		w.Missed(number - t.seen)
	}
	t.seen = max(t.seen, number)
	t.counting = true
}

func (w *watching) show(ctx context.Context, batch observe.Batch) error {
	content, _ := observe.Unpack(batch.Document) // What cannot be read shows as a gap.
	r := wire.Read(content)
	t := w.tapOf(batch.From)
	refreshed := false
	var m Message
	m.Execution = r.Fixed()
	m.Federate = r.Text()

	for r.More() {
		number, head, values := observe.ReadCopy(&r)
		isDuplicate := t.counting && number <= t.seen
		if !r.OK() || isDuplicate {
			continue
		}
		name, known := w.names[m.Execution]
		if known && !w.wants(name) {
			t.seen = number
			continue
		}

		// The execution, or a module of its FOM, may be newer than the last survey.
		named := m.fill(w.knownModel(m.Execution), head, values)
		if (!named || !known) && !refreshed {
			if err := w.refresh(ctx); err != nil {
				return err
			}
			named = m.fill(w.knownModel(m.Execution), head, values)
			refreshed = true
		}

		w.countMissed(t, number-1)
		name, known = w.names[m.Execution]
		t.seen = number
		m.Federation = name
		switch {
		case known && !w.wants(name): // It has turned out to be of another federation.
		case !known || !named:
			w.Missed(1)
		default:
			if err := w.Message(m); err != nil {
				return err
			}
		}
	}
	return nil
}

// fill sets the fields that a copied message gives. It reports whether the model knows every handle.
func (m *Message) fill(model *Model, head observe.Head, values []observe.Value) bool {
	if model == nil {
		return false
	}
	m.Kind = head.Act.String()
	m.Object = head.Object
	m.Time = head.Time
	m.Tag = hex.EncodeToString(head.Tag)
	m.Values = make(map[string]Value, len(values))
	if head.Act == observe.Interaction {
		return m.fillParameters(model, head, values)
	}
	return m.fillAttributes(model, head, values)
}

func (m *Message) fillParameters(model *Model, head observe.Head, values []observe.Value) bool {
	class := byHandle(model.InteractionClasses, head.Class)
	if class == nil {
		return false
	}
	m.Class = shortName(class.FullName)
	for _, v := range values {
		parameter := byHandle(model.Parameters, v.Handle)
		if parameter == nil {
			return false
		}
		m.Values[parameter.Name] = Value{Data: v.Data, dataType: parameter.DataType, model: model}
	}
	return true
}

func (m *Message) fillAttributes(model *Model, head observe.Head, values []observe.Value) bool {
	class := byHandle(model.ObjectClasses, head.Class)
	if class == nil {
		return false
	}
	m.Class = shortName(class.FullName)
	for _, v := range values {
		attribute := byHandle(model.Attributes, v.Handle)
		if attribute == nil {
			return false
		}
		m.Values[attribute.Name] = Value{Data: v.Data, dataType: attribute.DataType, model: model}
	}
	return true
}
