package contacts

import (
	"net/netip"

	"github.com/meshrti/meshrti/peer/internal/wire"
)

// Multicast is Send to a group.
func (b *Book) Multicast(group netip.Addr, part byte, content []byte) {
	head := wire.Buffer{B: []byte{part}}
	head.Addr(b.info.Addr)
	b.datagram = b.Seal.Append(b.datagram[:0], head.B, content)
	b.host.Multicast(group, b.datagram, len(b.datagram))
}
