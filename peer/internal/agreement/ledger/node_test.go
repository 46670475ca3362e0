package ledger

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// node is one peer of a script. It is the Host and the App of its ledger, and the Network of its link.
type node struct {
	cluster *cluster
	name    string
	self    Applicant
	seal    *wire.Seal
	link    *link.Link
	// ledger is nil until the node is admitted.
	ledger *Ledger
	// askedAt is when it applied.
	askedAt time.Duration

	state processState
	// slept is the time that its clock has missed, and frozen is the part of that which it cannot find out.
	slept, frozen time.Duration
	// noteDelay is how long it takes to read a note while it runs.
	noteDelay time.Duration
	// isLoading keeps it from preparing joins and snapshots.
	isLoading bool

	// These wait in its host until it runs.
	datagrams []datagram
	events    []host.Event
	unread    []note
	// earlier are the events about peers that it did not know as members.
	earlier []host.Event

	// notices are the latest that it has given to each node.
	notices map[*node]note

	// applied is the App's state: the entries so far, in words.
	applied []string
	// removed are the peers that it has removed, and watched those that it holds a connection to.
	removed, watched map[host.ID]bool
	requests         []*Request
	endWasTold       bool
}

type processState int

const (
	running processState = iota
	// A stopped process does nothing, but its host takes datagrams and notes.
	stopped
	// The host of a node that is asleep or dead takes nothing.
	asleep
	dead
)

func (n *node) isHostUp() bool { return n.state == running || n.state == stopped }

func (n *node) isMember() bool { return n.ledger != nil && n.ledger.Ended() == nil && n.state != dead }

func (n *node) say(format string, arguments ...any) { n.cluster.say(n.name+" "+format, arguments...) }

func (n *node) newConfig(self *Member) Config {
	n.link = link.New(link.Config{
		Execution: 1,
		Self:      self.Peer(),
		Network:   network{n},
		Seal:      n.seal,
		Log:       slog.New(slog.DiscardHandler),
		Stats:     &link.Stats{},
		Deliver:   n.onMessage,
	})
	return Config{Host: n, Link: n.link, App: n, Stats: &Stats{}, Outage: n.cluster.outage}
}

// step does what a peer does each time that it wakes.
func (n *node) step() {
	if n.state != running || !n.isMember() {
		return
	}
	n.readNotes()
	n.readEvents()
	n.readDatagrams()
	n.link.FinishReceive(n.Now())
	n.ledger.Tick(n.Now())
	n.ledger.Step()
	n.link.Flush()
	n.link.Tick(n.Now())
	n.tellResults()
}

func (n *node) readNotes() {
	for len(n.unread) > 0 && n.cluster.now >= n.unread[0].arrived+n.noteDelay {
		read := n.unread[0]
		n.unread = n.unread[1:]
		n.events = append(n.events, host.Event{Kind: host.Posted, ID: read.from.self.ID, Note: read.Note})
		n.cluster.sendReceipt(host.Read, read)
	}
}

func (n *node) readEvents() {
	for _, e := range n.events {
		m := n.ledger.ByID(e.ID)
		if m == nil {
			n.earlier = append(n.earlier, e)
		} else {
			n.ledger.Observe(m, e)
		}
	}
	n.events = nil
}

func (n *node) readDatagrams() {
	for _, d := range n.datagrams {
		envelope, isValid := link.Open(d.content)
		m := n.ledger.ByID(d.from.self.ID)
		if isValid && m != nil && m.Number == envelope.Sender && !n.ledger.CutOff(m) {
			n.link.Receive(m.Slot, &envelope, n.Now())
		}
	}
	n.datagrams = nil
}

func (n *node) onMessage(m *link.Message) {
	sender := n.ledger.At(m.From)
	n.ledger.AdvanceTo(m.Position)
	unread := m.Block.B
	for len(unread) > 0 && n.ledger.At(m.From) == sender {
		kind, record, rest := wire.CutRecord(unread)
		unread = rest
		if kind >= FirstFree {
			n.say("gets a record from %s", n.cluster.byID(sender.ID).name)
			continue
		}
		n.cluster.trace(n.cluster.byID(sender.ID), n, kind, record)
		r := wire.Read(record)
		n.ledger.Receive(m.From, kind, &r)
	}
	n.ledger.Acknowledge()
}

// tellResults reports the requests that have failed, and the end of the ledger.
func (n *node) tellResults() {
	for len(n.requests) > 0 && n.requests[0].Done() {
		if n.requests[0].Err() != nil {
			n.say("has its request fail: %v", n.requests[0].Err())
		}
		n.requests = n.requests[1:]
	}
	if n.ledger.Ended() != nil && !n.endWasTold {
		n.endWasTold = true
		n.say("ends: %v", n.ledger.Ended())
	}
}

func (n *node) Now() time.Duration            { return n.cluster.now - n.slept }
func (n *node) Slept() time.Duration          { return n.slept - n.frozen }
func (n *node) Probe(host.ID, netip.AddrPort) {}
func (n *node) Rewatch(id host.ID)            { n.say("renews its watch on %s", n.cluster.byID(id).name) }

func (n *node) Post(id host.ID, posted host.Note) {
	to := n.cluster.byID(id)
	sent := note{Note: posted, from: n, to: to}
	if posted.Notice {
		n.notices[to] = sent
		n.say("gives %s notice", to.name)
	}
	if n.watched[id] {
		n.cluster.notes = append(n.cluster.notes, sent)
	}
}

var errRefused = errors.New("the entry was refused")

func (n *node) Apply(origin *Member, payload []byte) error {
	entry := string(payload)
	step, _, _ := strings.Cut(entry, " ")
	switch step {
	case "join":
		origin.role = Voter
	case "join-as-tool":
		origin.role = Tool
	case "resign":
		origin.role = Keeper
	}
	n.record(n.cluster.byID(origin.ID).name + ":" + entry)
	if entry == "refused" {
		return errRefused
	}
	return nil
}

func (n *node) record(entry string) {
	n.applied = append(n.applied, entry)
	n.say("applies %s", entry)
}

// Endorse signs a join that asks for it. As a real App does, it then waits until the log is applied and its slow work is over.
func (n *node) Endorse(payload []byte, caughtUp bool) (endorsed []byte, ready bool) {
	if string(payload) != "join-endorsed" {
		return payload, true
	}
	return fmt.Appendf(nil, "join by %s after %d", n.name, len(n.applied)), caughtUp && !n.isLoading
}

func (n *node) PrepareEntry([]byte) bool    { return !n.isLoading }
func (n *node) PrepareSnapshot([]byte) bool { return !n.isLoading }

// Report gives the node's name, so that an account shows whose reports it was made of.
func (n *node) Report([]*Member) []byte { return []byte(n.name) }

func (n *node) Merge(reports [][]byte) []byte { return bytes.Join(reports, []byte(",")) }

func (n *node) Lost(m *Member, account []byte) {
	n.removed[m.ID] = true
	n.record("remove-" + n.cluster.byID(m.ID).name + "-by-" + string(account))
}

func (n *node) Met(m *Member) []host.Event {
	return slices.DeleteFunc(slices.Clone(n.earlier), func(e host.Event) bool { return e.ID != m.ID })
}

func (n *node) Parted(*Member) {}

func (n *node) Watch(m *Member, watched bool) { n.watched[m.ID] = watched }

func (n *node) HoldingOn(holding bool) {
	if holding {
		n.say("holds on")
	} else {
		n.say("hears a quorum again")
	}
}

// Welcome stands in for the message that tells an applicant of its admission.
func (n *node) Welcome(m *Member) {
	newcomer := n.cluster.byID(m.ID)
	self := copyOf(m)
	newcomer.ledger = Enter(self, copyOf(n.ledger.Self), newcomer.askedAt, newcomer.newConfig(self))
	n.say("admits %s as member %d in slot %d", newcomer.name, m.Number, m.Slot)
}

func copyOf(m *Member) *Member {
	var w wire.Buffer
	m.Encode(&w)
	r := wire.Read(w.B)
	return DecodeMember(&r)
}

func (n *node) Snapshot(w *wire.Buffer) { w.Bytes([]byte(strings.Join(n.applied, " "))) }

func (n *node) Restore(r *wire.Reader) error {
	n.applied = strings.Fields(string(r.Bytes()))
	return nil
}

// names lists the members of a set, as this node knows them.
func (n *node) names(set members.Set) string {
	var names []string
	for _, m := range n.ledger.list(set) {
		names = append(names, n.cluster.byID(m.ID).name)
	}
	return cmp.Or(strings.Join(names, ","), "nobody")
}
