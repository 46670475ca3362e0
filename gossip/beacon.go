package gossip

import (
	"bytes"
	"encoding/binary"
	"errors"
	"net/netip"
)

// WireVersion is the version of all that peers send each other, their data included. Peers of two versions ignore each other.
const WireVersion = 2

// A beacon is a clear header, whose layout every version keeps, and a sealed body:
//
//	header: magic(4) domain(8) sender(8) version(1)
//	body:   kind(1) sequence(8) seed(2) data address(6) gossip address(6) payload
//
// Numbers are big-endian. memberlist's packets never start with the magic.
const (
	magic    = "MRTB"
	addrSize = 6

	// These are the offsets of the fields in the header, and its size.
	domainAt   = 4
	senderAt   = 12
	versionAt  = 20
	headerSize = 21

	// These are the offsets of the fields in the body, and its size without the payload.
	sequenceAt   = 1
	seedAt       = 9
	dataAddrAt   = 11
	gossipAddrAt = dataAddrAt + addrSize
	bodySize     = gossipAddrAt + addrSize

	// These two keep a beacon within the least MTU.
	filterSize       = 384
	maxIntroductions = 64
)

type beaconKind uint8

const (
	// hello asks for an answer from every peer that is not in the filter which is its payload.
	hello beaconKind = iota + 1
	answer
	// seedHello is a hello to a seed, which always replies with an introduction.
	seedHello
	// introduction has as its payload the gossip addresses of peers that the seedHello's filter lacked.
	introduction
	goodbye
	// earlyIntroduction is an introduction from a peer that has yet to look around, and so may lack some.
	earlyIntroduction
	// reflection answers a seedHello that did not come from its sender's advertised address.
	// Its payload is the address that the seedHello did come from.
	reflection
	// rollCall goes only to the beacon group. Whoever hears it replies with present.
	rollCall
	present
)

// contact is how to reach a peer.
type contact struct {
	id           uint64
	data, gossip netip.AddrPort
}

type beacon struct {
	from contact
	kind beaconKind
	// sequence rises with each beacon of a sender, so that a replay is no sign of life.
	sequence uint64
	// seed is the asker's number for the seed in a seedHello, and is echoed in the introduction.
	seed    uint16
	payload []byte
}

var errNotBeacon = errors.New("not a beacon")

func (k keys) seal(b beacon) []byte {
	header := append([]byte(magic), k.domain[:]...)
	header = binary.BigEndian.AppendUint64(header, b.from.id)
	header = append(header, WireVersion)

	body := []byte{byte(b.kind)}
	body = binary.BigEndian.AppendUint64(body, b.sequence)
	body = binary.BigEndian.AppendUint16(body, b.seed)
	body = appendAddr(body, b.from.data)
	body = appendAddr(body, b.from.gossip)
	body = append(body, b.payload...)
	return k.beacon.Seal(bytes.Clone(header), nil, body, header)
}

// open decrypts a beacon. With a Mismatch it still returns the sender that the header claims.
func (k keys) open(packet []byte) (beacon, error) {
	if len(packet) < headerSize || !isBeacon(packet) {
		return beacon{}, errNotBeacon
	}
	b := beacon{from: contact{id: binary.BigEndian.Uint64(packet[senderAt:])}}
	switch {
	case [8]byte(packet[domainAt:]) != k.domain:
		return b, OtherDomain
	case packet[versionAt] != WireVersion:
		return b, OtherVersion
	}

	body, err := k.beacon.Open(nil, nil, packet[headerSize:], packet[:headerSize])
	if err != nil {
		return b, OtherKey
	}
	if len(body) < bodySize || b.from.id == 0 {
		return beacon{}, errNotBeacon
	}

	b.kind = beaconKind(body[0])
	b.sequence = binary.BigEndian.Uint64(body[sequenceAt:])
	b.seed = binary.BigEndian.Uint16(body[seedAt:])
	b.from.data = readAddr(body[dataAddrAt:])
	b.from.gossip = readAddr(body[gossipAddrAt:])
	b.payload = body[bodySize:]
	return b, nil
}

func isBeacon(packet []byte) bool { return bytes.HasPrefix(packet, []byte(magic)) }

func appendAddr(b []byte, addr netip.AddrPort) []byte {
	ip := addr.Addr().As4()
	b = append(b, ip[:]...)
	return binary.BigEndian.AppendUint16(b, addr.Port())
}

func readAddr(b []byte) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte(b)), binary.BigEndian.Uint16(b[4:]))
}

// filter is a Bloom filter of the peers that a sender knows. It is salted with the
// beacon's sequence, so a peer that one beacon wrongly includes is missing from the next.
type filter struct {
	bits []byte
	salt uint64
}

func (b beacon) filter() filter { return filter{bits: b.payload, salt: b.sequence} }

// indexes returns the three bits that stand for a peer. The multipliers only mix the identity well.
func (f filter) indexes(id uint64) (indexes [3]uint64) {
	hash := id ^ (f.salt * 0x9e3779b97f4a7c15)
	for i := range indexes {
		hash = (hash ^ (hash >> 31)) * 0xbf58476d1ce4e5b9
		indexes[i] = (hash >> 32) % uint64(8*len(f.bits))
	}
	return indexes
}

func (f filter) add(id uint64) {
	for _, index := range f.indexes(id) {
		f.bits[index/8] |= 1 << (index % 8)
	}
}

func (f filter) has(id uint64) bool {
	if len(f.bits) == 0 {
		return false
	}
	for _, index := range f.indexes(id) {
		if f.bits[index/8]&(1<<(index%8)) == 0 {
			return false
		}
	}
	return true
}
