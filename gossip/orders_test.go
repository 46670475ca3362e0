package gossip_test

import (
	"encoding/json"
	"net/netip"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
)

// A peer process reports obeyed after each order, and direct for a connection that is.
const (
	obeyed gossip.Kind = 110 + iota
	direct
)

// quietSpell is how long a test waits for an event that must not come. It outlasts the confirmation of a reset.
const quietSpell = 700 * time.Millisecond

// order is something for a peer process to do.
type order struct {
	Verb string
	ID   uint64
	Addr netip.AddrPort
	Note gossip.Note
	Name string
}

// systemOrders are those that only some systems can carry out.
var systemOrders map[string]func(*gossip.Node, order)

// obey carries out the line, if it is an order.
func obey(node *gossip.Node, line []byte, report func(gossip.Event)) (isOrder bool) {
	var o order
	if json.Unmarshal(line, &o) != nil {
		return false
	}
	switch o.Verb {
	case "unwatch":
		node.Unwatch(o.ID)
	case "rewatch":
		node.Rewatch(o.ID)
	case "post":
		node.Post(o.ID, o.Note)
	case "post and exit":
		node.Post(o.ID, o.Note)
		os.Exit(0)
	case "probe":
		node.Probe(o.ID, o.Addr)
	case "keep receiving":
		go keepReceiving(node)
	case "report direct":
		if slices.ContainsFunc(node.Peers(), func(p gossip.Peer) bool { return p.ID == o.ID && p.Direct }) {
			report(gossip.Event{Kind: direct, ID: o.ID})
		}
	case "hold name":
		if err := node.HoldName(o.Name); err != nil {
			panic(err)
		}
	default:
		systemOrders[o.Verb](node, o)
	}
	report(gossip.Event{Kind: obeyed})
	return true
}

func keepReceiving(node *gossip.Node) {
	for range patience / (50 * time.Millisecond) {
		node.NoteReceive()
		time.Sleep(50 * time.Millisecond)
	}
}

func (p *process) tell(o order) {
	p.t.Helper()
	if err := json.NewEncoder(p.input).Encode(o); err != nil {
		p.t.Fatal(err)
	}
}

// do waits until the order is carried out.
func (p *process) do(o order) {
	p.t.Helper()
	before := p.count(obeyed, 0)
	p.tell(o)
	eventually(p.t, o.Verb, func() bool { return p.count(obeyed, 0) > before })
}

func (p *process) isDirectTo(id uint64) bool {
	p.t.Helper()
	p.do(order{Verb: "report direct", ID: id})
	return p.has(direct, id)
}

func (p *process) kill() {
	p.t.Helper()
	p.signal(os.Kill)
	_, _ = p.cmd.Process.Wait() // it was killed
}

func (h *history) count(kind gossip.Kind, id uint64) int {
	return len(slices.DeleteFunc(h.about(id), func(k gossip.Kind) bool { return k != kind }))
}

// awaitEvent returns the place of the event in the history.
func (h *history) awaitEvent(event gossip.Event) int {
	h.t.Helper()
	eventually(h.t, event.Kind.String(), func() bool { return slices.Contains(h.all(), event) })
	return slices.Index(h.all(), event)
}

// never fails the test if there is an event of one of the kinds about the peer, now or after a quiet spell.
func (h *history) never(id uint64, kinds ...gossip.Kind) {
	h.t.Helper()
	time.Sleep(quietSpell)
	for _, kind := range kinds {
		if h.has(kind, id) {
			h.t.Errorf("got %v among %v", kind, h.about(id))
		}
	}
}

func gone(id uint64) gossip.Event { return gossip.Event{Kind: gossip.Gone, ID: id} }

func goneInOrder(id uint64) gossip.Event {
	return gossip.Event{Kind: gossip.Gone, ID: id, InOrder: true}
}

func noteEvent(kind gossip.Kind, id uint64, note gossip.Note) gossip.Event {
	return gossip.Event{Kind: kind, ID: id, Note: note}
}

func question(stamp uint64) gossip.Note { return gossip.Note{Execution: 7, Member: 3, Stamp: stamp} }

func notice(execution, stamp uint64) gossip.Note {
	return gossip.Note{Execution: execution, Member: 3, Stamp: stamp, Notice: true}
}

// watchedProcess returns a peer of this process that holds a connection to one in another.
func watchedProcess(t *testing.T) (*local, *process) {
	t.Helper()
	t.Parallel()
	settings := private()
	watcher := start(t, settings)
	watched := spawn(t, settings)
	watcher.hold(watched.id)
	return watcher, watched
}
