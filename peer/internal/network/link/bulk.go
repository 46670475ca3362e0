package link

import "github.com/meshrti/meshrti/peer/internal/base/wire"

// mostHeld is how many bundles are made before the first of them leaves. They are few enough to stay in a core's cache.
const mostHeld = 8

// bulk sends a large message with the help of a second core, which seals later bundles while this one sends the earlier.
//
// From startBulk to endBulk, every datagram gets its nonce and its place in a bundle as usual, but each full bundle is held
// unsealed. The held bundles leave in the order in which they were made, so the network sees no difference.
type bulk struct {
	// helper is nil if the host has none.
	helper wire.Helper
	isOn   bool
	// The first count bundles are held. The others only keep their buffers.
	held  [mostHeld]bundle
	count int
	// seal and send are kept here so that they are not allocated for each use.
	seal, send func(index int)
}

func (l *Link) initBulk() {
	l.bulk.helper, _ = l.Network.(wire.Helper)
	l.bulk.seal = l.sealHeld
	l.bulk.send = l.sendHeld
}

// mayUseHelper reports whether a large message has to be sealed, and a core is free for that.
func (l *Link) mayUseHelper(m *message) bool {
	return l.bulk.helper != nil && !l.areSiblings(m.to) && l.bulk.helper.HasFreeCore()
}

func (l *Link) startBulk() {
	l.flushBundle() // Its datagrams are sealed already.
	l.bulk.isOn = true
}

func (l *Link) endBulk() {
	l.flushBundle()
	l.flushHeld()
	l.bulk.isOn = false
}

// holdBundle moves the link's bundle among the held ones, and gives it a spare buffer.
func (l *Link) holdBundle() {
	held := &l.bulk.held[l.bulk.count]
	spare := held.bytes
	*held = l.bundle
	l.bundle.bytes = spare

	l.bulk.count++
	if l.bulk.count == mostHeld {
		l.flushHeld()
	}
}

func (l *Link) flushHeld() {
	// The count is cleared first, so that not even a panic can have a bundle sealed twice.
	count := l.bulk.count
	l.bulk.count = 0
	l.bulk.helper.Overlap(count, l.bulk.seal, l.bulk.send)
}

// sealHeld may run on the helper's goroutine, so it changes nothing but the bytes of its bundle.
func (l *Link) sealHeld(index int) {
	held := &l.bulk.held[index]
	bundle := wire.Bundle{Bytes: held.bytes, Size: held.size}
	for datagram := range bundle.Datagrams() {
		l.Seal.Encrypt(datagram)
	}
}

func (l *Link) sendHeld(index int) { l.sendBundle(&l.bulk.held[index]) }
