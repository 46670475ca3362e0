package contacts

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// stillHost is as much of a host as a book needs to open the datagrams of links.
type stillHost struct{ host.Host }

func (stillHost) Info() host.Info    { return host.Info{ID: 100} }
func (stillHost) Now() time.Duration { return 0 }

// eagerHelper prepares all indexes at once, each on a goroutine of its own.
type eagerHelper struct{}

func (eagerHelper) HasFreeCore() bool { return true }

func (eagerHelper) Overlap(count int, prepare, finish func(int)) {
	tasks := make([]sync.WaitGroup, count)
	for index := range count {
		tasks[index].Go(func() { prepare(index) })
	}
	for index := range count {
		tasks[index].Wait()
		finish(index)
	}
}

func newTestSeal(id host.ID) *wire.Seal { return wire.NewSeal([32]byte{}, "", id) }

// newVerifiedBook returns a book in which peers 1 and 2 have answered their challenges.
func newVerifiedBook() *Book {
	b := New(stillHost{})
	for id := host.ID(1); id <= 2; id++ {
		b.byID[id] = &Contact{ID: id, seal: newTestSeal(id), window: newReplayWindow(wire.Version << 56)}
	}
	return b
}

// mixedBundles returns good datagrams among altered, replayed, cut and foreign ones. The good ones say a to j.
func mixedBundles() []wire.Bundle {
	first := newTestSeal(1)
	second := newTestSeal(2)
	stranger := newTestSeal(3)
	seal := func(s *wire.Seal, text string) []byte { return s.Append(nil, []byte{wire.ForLink}, []byte(text)) }
	bundle := func(datagrams ...[]byte) wire.Bundle {
		return wire.Bundle{Bytes: bytes.Join(datagrams, nil), Size: len(datagrams[0])}
	}

	replayed := seal(first, "b")
	altered := seal(first, "altered")
	altered[20] ^= 1
	renamed := seal(first, "renamed")
	renamed[7] = 2
	return []wire.Bundle{
		bundle(seal(first, "a"), replayed, seal(first, "c")),
		bundle(seal(first, "ddddddd"), altered, seal(first, "e")),
		bundle(seal(first, "fffffff"), renamed, seal(second, "g")),
		bundle(replayed, seal(first, "h"), []byte("cut")),
		bundle(seal(stranger, "x"), seal(second, "i")),
		bundle([]byte("cut")),
		bundle(seal(second, "j")),
	}
}

func TestOpeningInBulkAcceptsAndRefusesWhatOpenDoes(t *testing.T) {
	want := []string{"1a", "1b", "1c", "1d", "1e", "1f", "2g", "1h", "2i", "2j"}
	wantStats := Stats{Unreadable: 4, Replayed: 1, Unverified: 1}
	var got []string
	handle := func(from *Contact, _ byte, content []byte) {
		if from != nil {
			got = append(got, fmt.Sprintf("%d%c", from.ID, content[0]))
		}
	}

	book := newVerifiedBook()
	for _, bundle := range mixedBundles() {
		for datagram := range bundle.Datagrams() {
			handle(book.Open(datagram))
		}
	}
	if !slices.Equal(got, want) || book.Stats != wantStats {
		t.Errorf("one by one: got %v and %+v", got, book.Stats)
	}

	got = nil
	book = newVerifiedBook()
	NewBulkOpener(book, eagerHelper{}, handle).Open(mixedBundles())
	if !slices.Equal(got, want) || book.Stats != wantStats {
		t.Errorf("in bulk: got %v and %+v", got, book.Stats)
	}
}
