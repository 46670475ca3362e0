package gossip

import (
	"bytes"
	"encoding/binary"
	"errors"
	"net/netip"
)

// A beacon is a clear header, whose layout every version keeps, and a sealed body:
//
//	header: magic(4) domain(8) sender(8) version(1)
//	body:   kind(1) sequence(8) seed(2) data address(6) gossip address(6) rest
//
// Numbers are big-endian. memberlist's packets never start with the magic.
const (
	magic       = "MRTB"
	wireVersion = 2
	headerSize  = 21
	addrSize    = 6
	bodySize    = 11 + 2*addrSize

	// These two keep a beacon within the least MTU.
	filterSize       = 384
	maxIntroductions = 64
)

type beaconKind uint8

const (
	// hello asks for an answer from whoever is not in the filter that is its rest.
	hello beaconKind = iota + 1
	answer
	// seedHello is a hello to a seed, which always replies with an introduction.
	seedHello
	// introduction has as its rest the gossip addresses of peers that the seedHello's filter lacked.
	introduction
	goodbye
	// earlyIntroduction is an introduction from a peer that has yet to look around, and so may lack some.
	earlyIntroduction
	// reflection goes to the source of a seedHello that is not its sender's advertised address, and has that source as its rest.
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
	seed uint16
	rest []byte
}

var errNotBeacon = errors.New("not a beacon")

func (k keys) seal(b beacon) []byte {
	header := append([]byte(magic), k.domain[:]...)
	header = append(binary.BigEndian.AppendUint64(header, b.from.id), wireVersion)
	body := binary.BigEndian.AppendUint64([]byte{byte(b.kind)}, b.sequence)
	body = binary.BigEndian.AppendUint16(body, b.seed)
	body = append(appendAddr(appendAddr(body, b.from.data), b.from.gossip), b.rest...)
	return k.beacon.Seal(bytes.Clone(header), nil, body, header)
}

// open gives the sender that the header claims even with a Mismatch.
func (k keys) open(packet []byte) (beacon, error) {
	if len(packet) < headerSize || !isBeacon(packet) {
		return beacon{}, errNotBeacon
	}
	b := beacon{from: contact{id: binary.BigEndian.Uint64(packet[12:])}}
	switch {
	case [8]byte(packet[4:]) != k.domain:
		return b, OtherDomain
	case packet[headerSize-1] != wireVersion:
		return b, OtherVersion
	}
	body, err := k.beacon.Open(nil, nil, packet[headerSize:], packet[:headerSize])
	if err != nil {
		return b, OtherKey
	}
	if len(body) < bodySize || b.from.id == 0 {
		return beacon{}, errNotBeacon
	}
	b.kind, b.sequence, b.seed = beaconKind(body[0]), binary.BigEndian.Uint64(body[1:]), binary.BigEndian.Uint16(body[9:])
	b.from.data, b.from.gossip, b.rest = readAddr(body[11:]), readAddr(body[11+addrSize:]), body[bodySize:]
	return b, nil
}

func isBeacon(packet []byte) bool { return bytes.HasPrefix(packet, []byte(magic)) }

func appendAddr(b []byte, addr netip.AddrPort) []byte {
	ip := addr.Addr().As4()
	return binary.BigEndian.AppendUint16(append(b, ip[:]...), addr.Port())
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

func (b beacon) filter() filter { return filter{b.rest, b.sequence} }

func (f filter) places(id uint64) (places [3]uint64) {
	x := id ^ f.salt*0x9e3779b97f4a7c15
	for i := range places {
		x = (x ^ x>>31) * 0xbf58476d1ce4e5b9
		places[i] = x >> 32 % uint64(8*len(f.bits))
	}
	return places
}

func (f filter) add(id uint64) {
	for _, place := range f.places(id) {
		f.bits[place/8] |= 1 << (place % 8)
	}
}

func (f filter) has(id uint64) bool {
	if len(f.bits) == 0 {
		return false
	}
	for _, place := range f.places(id) {
		if f.bits[place/8]&(1<<(place%8)) == 0 {
			return false
		}
	}
	return true
}
