package gossip

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"
)

const (
	// settleTime is how long a newcomer looks for others, and helloGap how often it calls meanwhile.
	settleTime = 250 * time.Millisecond
	helloGap   = 25 * time.Millisecond
	// A newcomer that has heard more hellos than crowd is one of many, and calls less often.
	crowd = 32
	// Later hellos come every quietGap per peer in sight, so their sum does not grow with the domain.
	quietGap = 500 * time.Millisecond

	maxPacket = 2048
	maxDrain  = 2048
)

// arrive finds the peers that are running, reports Settled, and then calls now and then.
func (n *Node) arrive() {
	var seedsTried, drained sync.WaitGroup
	conns := n.sockets.datagrams()
	for _, conn := range conns {
		drained.Add(1)
		n.tasks.Go(func() { n.read(conn, sync.OnceFunc(drained.Done)) })
	}
	for index := range n.cfg.Seeds {
		seedsTried.Add(1)
		n.tasks.Go(func() { n.followSeed(index, seedsTried.Done) })
	}
	n.callAsNewcomer()
	seedsTried.Wait()
	for _, conn := range conns {
		_ = conn.SetReadDeadline(time.Now()) // makes read drain it; fails only after Close
	}
	drained.Wait()
	n.mu.Lock()
	n.emit(Event{Kind: Settled})
	n.mu.Unlock()

	for gap := quietGap; sleep(n.ctx, jitter(gap)); {
		n.send(n.helloPacket(hello, 0), n.sockets.group)
		n.mu.Lock()
		gap = quietGap * time.Duration(2+len(n.live()))
		n.mu.Unlock()
	}
}

// callAsNewcomer takes settleTime, not counting time in which this process could not run.
func (n *Node) callAsNewcomer() {
	const step = helloGap / 5
	var waited time.Duration
	for round := 0; waited < settleTime; {
		if waited >= time.Duration(round)*helloGap {
			if round%4 == 0 || n.hellos.Load() <= crowd {
				n.send(n.helloPacket(hello, 0), n.sockets.group)
			}
			round++
		}
		before := time.Now()
		if !sleep(n.ctx, step) {
			return
		}
		waited += min(time.Since(before), 2*step)
	}
}

func jitter(d time.Duration) time.Duration { return d/2 + rand.N(d) }

// read handles what arrives on conn until it is closed. When its deadline is
// made to pass, read empties the socket's queue and calls drained.
func (n *Node) read(conn *net.UDPConn, drained func()) {
	defer drained()
	buffer := make([]byte, maxPacket)
	for {
		switch err := n.readOne(conn, buffer); {
		case errors.Is(err, os.ErrDeadlineExceeded):
			// One timeout may only mean that we were descheduled before the read.
			for i, timeouts := 0, 0; i < maxDrain && timeouts < 2; i++ {
				if conn.SetReadDeadline(time.Now().Add(500*time.Microsecond)) != nil || n.readOne(conn, buffer) != nil {
					timeouts++
				}
			}
			_ = conn.SetReadDeadline(time.Time{}) // fails only after Close
			drained()
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			sleep(n.ctx, time.Millisecond)
		}
	}
}

func (n *Node) readOne(conn *net.UDPConn, buffer []byte) error {
	size, source, err := conn.ReadFromUDPAddrPort(buffer)
	if err != nil {
		return err
	}
	if packet := buffer[:size]; isBeacon(packet) {
		n.handle(packet, source, conn != n.sockets.beacons)
	} else if conn == n.sockets.unicast {
		n.carrier.deliver(bytes.Clone(packet), source)
	}
	return nil
}

func (n *Node) handle(packet []byte, source netip.AddrPort, direct bool) {
	b, err := n.keys.open(packet)
	if b.from.id == n.self.id {
		return
	}
	if err != nil {
		// A hello is answered once, so that its sender can report us too. Other domains
		// that multicast reaches hear our own hellos soon enough.
		mismatch, ok := errors.AsType[Mismatch](err)
		isNew := ok && n.noteStranger(Stranger{b.from.id, source, mismatch, time.Now()})
		if isNew && len(packet) > filterSize && (direct || mismatch != OtherDomain) {
			n.send(n.packet(answer, 0, nil), source)
		}
		return
	}
	n.heard(b)
	n.witnessBeacon(b)
	switch b.kind {
	case hello:
		n.hellos.Add(1)
		if !b.filter().has(n.self.id) {
			n.send(n.packet(answer, 0, nil), b.from.gossip)
		}
	case seedHello:
		n.introduce(b)
	case introduction:
		n.meet(b)
	}
}

func (n *Node) packet(kind beaconKind, seed uint16, rest []byte) []byte {
	return n.keys.seal(beacon{from: n.self, kind: kind, sequence: n.sequence.Add(1), seed: seed, rest: rest})
}

// helloPacket names the peers in sight, which spares them from answering.
func (n *Node) helloPacket(kind beaconKind, seed uint16) []byte {
	b := beacon{from: n.self, kind: kind, sequence: n.sequence.Add(1), seed: seed, rest: make([]byte, filterSize)}
	n.mu.Lock()
	for _, p := range n.live() {
		b.filter().add(p.id)
	}
	n.mu.Unlock()
	return n.keys.seal(b)
}

// ask makes whoever is at addr answer.
func (n *Node) ask(addr netip.AddrPort) { n.send(n.packet(hello, 0, nil), addr) }

// send never blocks. A datagram that cannot leave is treated as one lost on the way.
func (n *Node) send(packet []byte, to netip.AddrPort) {
	if to.Addr().Is4() {
		_ = sendNow(n.sockets.unicast, packet, to)
	}
}

func (n *Node) sayGoodbye() {
	packet := n.packet(goodbye, 0, nil)
	n.send(packet, n.sockets.group)
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, p := range n.live() {
		n.send(packet, p.gossip)
	}
}
