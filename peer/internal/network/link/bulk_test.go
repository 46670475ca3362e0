package link

import (
	"bytes"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// tappedAdapter keeps a copy of each bundle that it sends.
type tappedAdapter struct {
	adapter
	sent [][]byte
}

func (a *tappedAdapter) Send(to netip.AddrPort, bundle []byte, size int) {
	a.sent = append(a.sent, bytes.Clone(bundle))
	a.adapter.Send(to, bundle, size)
}

func (a *tappedAdapter) Multicast(group netip.Addr, bundle []byte, size int) {
	a.sent = append(a.sent, bytes.Clone(bundle))
	a.adapter.Multicast(group, bundle, size)
}

// eagerHelper prepares all indexes at once, each on a goroutine of its own.
type eagerHelper struct{ prepared int }

func (*eagerHelper) HasFreeCore() bool { return true }

func (h *eagerHelper) Overlap(count int, prepare, finish func(int)) {
	tasks := make([]sync.WaitGroup, count)
	for index := range count {
		tasks[index].Go(func() { prepare(index) })
	}
	for index := range count {
		tasks[index].Wait()
		finish(index)
	}
	h.prepared += count
}

// sendMixedSizes returns the bundles in which a link sends small and large records to two others, of which some are lost.
func sendMixedSizes(t *testing.T, helper wire.Helper) [][]byte {
	r := newRig(t, 3, time.Millisecond)
	a := r.nodes[0]
	tap := &tappedAdapter{adapter: adapter{a}}
	a.Network = tap
	a.bulk.helper = helper
	r.onPacket = func(p *packet) { p.lost = p.isOriginal() && r.random.IntN(200) == 0 }

	sizes := []int{100, wire.SmallestBulk, 3000, 2 << 20, 100}
	for number, size := range sizes {
		a.write(Data, a.Present(), randomRecord, number, size)
	}
	a.Flush()
	r.run(time.Second)
	for _, n := range r.nodes[1:] {
		n.expect(0, len(sizes))
	}
	return tap.sent
}

func TestAHelperChangesNoByteThatIsSent(t *testing.T) {
	helper := &eagerHelper{}
	alone := sendMixedSizes(t, nil)
	helped := sendMixedSizes(t, helper)
	if !slices.EqualFunc(alone, helped, bytes.Equal) {
		t.Errorf("the %d bundles that were sent with a helper differ from the %d without", len(helped), len(alone))
	}
	if helper.prepared <= 2*mostHeld {
		t.Errorf("the helper sealed only %d bundles", helper.prepared)
	}
}
