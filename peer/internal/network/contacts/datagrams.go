package contacts

import (
	"net/netip"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Send seals one datagram for a part, such as wire.ForDirectory. It carries this peer's
// address, so that a receiver which does not know the sender can challenge it.
func (b *Book) Send(to netip.AddrPort, part byte, content []byte) {
	datagram := b.sealed(part, content)
	b.host.Send(to, datagram, len(datagram))
}

// Multicast is Send to a group.
func (b *Book) Multicast(group netip.Addr, part byte, content []byte) {
	datagram := b.sealed(part, content)
	b.host.Multicast(group, datagram, len(datagram))
}

func (b *Book) sealed(part byte, content []byte) []byte {
	var room [32]byte
	head := wire.Buffer{B: room[:0]}
	head.Byte(part)
	head.Addr(b.info.Addr)
	b.datagram = b.Seal.Append(b.datagram[:0], head.B, content)
	return b.datagram
}

// Open checks a datagram and returns its sender, the part it is for and its content.
// The sender is nil if there is nothing more to do. The part is wire.ForContacts after a handshake.
func (b *Book) Open(datagram []byte) (from *Contact, part byte, content []byte) {
	id, nonce, ok := wire.Header(datagram)
	from = b.sender(id)
	isOwn := from == nil && id == b.info.ID
	if !ok || isOwn {
		b.Stats.Unreadable++
		return nil, 0, nil
	}

	seal := b.sealOf(id, from)
	content, ok = seal.Open(datagram)
	if !ok {
		b.Stats.Unreadable++
		return nil, 0, nil
	}
	return b.accept(id, nonce, seal, content)
}

// sender is Get for the identity that a datagram bears.
func (b *Book) sender(id host.ID) *Contact {
	if b.lastSender != nil && b.lastSender.ID == id {
		return b.lastSender
	}
	return b.byID[id]
}

// accept is the rest of Open, for a datagram that seal has opened.
func (b *Book) accept(id host.ID, nonce uint64, seal *wire.Seal, opened []byte) (from *Contact, part byte, content []byte) {
	from = b.sender(id)
	part = opened[0]
	content = opened[1:]
	if part != wire.ForLink {
		r := wire.Read(content)
		addr := r.Addr()
		content = r.Rest()
		if from == nil && r.OK() {
			from = b.add(id, addr, seal)
		}
	}
	if from == nil {
		b.Stats.Unverified++
		return nil, 0, nil
	}

	if from.Verified() {
		isNew := from.window.pass(nonce)
		if !isNew {
			b.Stats.Replayed++
			return nil, 0, nil
		}
	}
	if part == wire.ForContacts {
		from = b.onHandshake(from, nonce, content)
		return from, part, nil
	}
	if !from.Verified() {
		b.Stats.Unverified++
		b.Challenge(from)
		return nil, 0, nil
	}

	b.lastSender = from
	if part != wire.ForLink { // A link's peers are pinned, so the hot path need not read the clock.
		from.heardAt = b.host.Now()
	}
	return from, part, content
}

// sealOf returns the key of a sender, whose contact is nil if it is a stranger.
func (b *Book) sealOf(id host.ID, c *Contact) *wire.Seal {
	if c != nil && c.seal != nil {
		return c.seal
	}
	seal := wire.NewSeal(b.info.Key, b.info.Domain, id)
	if c != nil {
		c.seal = seal
	}
	return seal
}

// Challenge starts a handshake with a peer that is not yet verified, unless one has just been started.
func (b *Book) Challenge(c *Contact) {
	if !c.Verified() && b.host.Now()-c.challengedAt >= challengeEvery {
		b.sendHandshake(c, noChallenge)
	}
}

// A handshake holds its receiver's identity, a challenge, and the answer to the receiver's challenge, which is that challenge
// repeated. Either of the last two may be noChallenge.
const noChallenge = 0

func (b *Book) sendHandshake(to *Contact, answer uint64) {
	challenge := uint64(noChallenge)
	if !to.Verified() {
		challenge = to.challenge
		to.challengedAt = b.host.Now()
	}

	var w wire.Buffer
	w.Fixed(uint64(to.ID))
	w.Fixed(challenge)
	w.Fixed(answer)
	b.Send(to.Addr, wire.ForContacts, w.B)
}

// onHandshake returns from, or nil if the handshake was meant for another peer.
func (b *Book) onHandshake(from *Contact, nonce uint64, content []byte) *Contact {
	r := wire.Read(content)
	to := host.ID(r.Fixed())
	challenge := r.Fixed()
	answer := r.Fixed()
	if to != b.info.ID {
		b.Stats.Replayed++
		return nil
	}

	if !from.Verified() && answer == from.challenge {
		// Whatever it sealed before this answer might be a recording.
		from.window = newReplayWindow(nonce)
		from.live = true
	}
	if challenge != noChallenge {
		b.sendHandshake(from, challenge)
	}
	return from
}
