package link

import (
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// To send datagrams, call route or routeFastest once, then emit for each of them, and then flushBundle.
// Only a stream of best-effort messages leaves its bundle open. The next route, or Flush, then sends it.

// bundle is datagrams that take one route, and go to the host in one call. All but the last have the same size.
type bundle struct {
	to members.Set
	// limit is the largest datagram that reaches all of to.
	limit int
	// The datagrams go to group, unless that is noGroup, and a copy goes to each member in unicast.
	group   int
	unicast members.Set
	// If there are siblings, the datagrams go to those through shared memory instead, each as it is emitted.
	siblings []host.ID

	bytes       []byte
	size, count int
}

// sendTo sends one datagram by unicast.
func (l *Link) sendTo(p *remote, content []byte) {
	l.route(Control, members.Of(p.Slot))
	l.emit(content, nil)
	l.flushBundle()
}

// answer sends one datagram the way that the member's last one came.
func (l *Link) answer(p *remote, content []byte) {
	if !p.isSibling || !p.lastWasShared {
		l.sendTo(p, content)
		return
	}
	l.routeFastest(Control, members.Of(p.Slot))
	l.emitShared(content, nil)
}

// emit adds one datagram to the bundle, in pieces if it is too large for the route.
func (l *Link) emit(head, payload []byte) {
	switch {
	case len(l.bundle.siblings) > 0:
		l.emitShared(head, payload)
	case wire.Overhead+len(head)+len(payload) > l.bundle.limit:
		l.emitPieces(head, payload)
	default:
		l.emitWhole(head, payload)
	}
}

// emitWhole adds one datagram to the bundle. It is sealed at once, unless the link is sending in bulk.
func (l *Link) emitWhole(head, payload []byte) {
	b := &l.bundle
	size := wire.Overhead + len(head) + len(payload)
	if !b.takes(size) {
		l.flushBundle()
	}
	if b.count == 0 {
		b.size = size
	}
	b.count++
	if l.bulk.isOn {
		b.bytes = l.Seal.AppendPlain(b.bytes, head, payload)
	} else {
		b.bytes = l.Seal.Append(b.bytes, head, payload)
	}
}

// takes reports whether a datagram of size bytes can be added.
func (b *bundle) takes(size int) bool {
	endsInShortDatagram := len(b.bytes) != b.size*b.count
	isFull := b.count == host.MaxBundleDatagrams || len(b.bytes)+size > host.MaxBundle
	return size <= b.size && !endsInShortDatagram && !isFull
}

func (l *Link) flushBundle() {
	b := &l.bundle
	if b.count == 0 {
		return
	}
	if l.bulk.isOn {
		l.holdBundle()
	} else {
		l.sendBundle(b)
	}
	b.bytes = b.bytes[:0]
	b.count = 0
}

// sendBundle passes sealed datagrams to the host.
func (l *Link) sendBundle(b *bundle) {
	copies := uint64(b.unicast.Len())
	if b.group != noGroup {
		l.multicastBundle(b)
		l.Stats.Multicasts += uint64(b.count)
		copies++
	}
	for slot := range b.unicast.All() {
		l.Network.Send(l.peers[slot].Addr, b.bytes, b.size)
	}
	l.Stats.DatagramsSent += copies * uint64(b.count)
	l.Stats.BytesSent += copies * uint64(len(b.bytes))
}

func (l *Link) multicastBundle(b *bundle) {
	group := l.groupAddr(b.group)
	if l.hostAware != nil && !l.needsLocalCopy(b.to) {
		l.hostAware.MulticastToOtherHosts(group, b.bytes, b.size)
	} else {
		l.Network.Multicast(group, b.bytes, b.size)
	}
}
