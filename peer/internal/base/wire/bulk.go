package wire

import (
	"iter"
	"slices"
)

const (
	// SmallestBulk is the size from which datagrams are sealed or opened on two cores. Less is done before a sleeping core has woken.
	SmallestBulk = 256 << 10
	// MostOverlapped bounds the count of one call to Helper.Overlap.
	MostOverlapped = 16
)

// Bundle is datagrams of Size bytes each. The last may be shorter.
type Bundle struct {
	Bytes []byte
	Size  int
}

// Datagrams yields the datagrams in order.
func (b Bundle) Datagrams() iter.Seq[[]byte] { return slices.Chunk(b.Bytes, b.Size) }

// Helper is a host that can put a second core to work. A peer calls its methods one at a time, as it does those of host.Network.
type Helper interface {
	// HasFreeCore reports whether Overlap is worth calling.
	HasFreeCore() bool
	// Overlap calls prepare and then finish for each index below count, and returns when all calls have.
	// The calls of finish are made in order, by the caller, and may call Overlap again.
	// Those of prepare may run beside any other index's calls, on another goroutine.
	Overlap(count int, prepare, finish func(index int))
}
