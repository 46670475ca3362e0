package delivery_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// rig is a queue whose callbacks note their names when they run.
type rig struct {
	delivery.Queue
	t   *testing.T
	ran []string
}

func (r *rig) notice(name string) delivery.Notice {
	return func(*hla.Callbacks) { r.ran = append(r.ran, name) }
}

func (r *rig) item(name string) delivery.Item { return delivery.Item{Handler: r.notice(name)} }

// Prepare and Invoke make the rig the handler of messages whose records are their names.
func (r *rig) Prepare(item *delivery.Item) bool {
	r.ran = append(r.ran, string(item.Record))
	return false
}

func (r *rig) Invoke(*hla.Callbacks) {}

// expect runs every callback that is ready, and compares their names.
func (r *rig) expect(names ...string) {
	r.t.Helper()
	r.ran = nil
	for r.Ready() > 0 {
		var item delivery.Item
		r.Take(&item)
		if item.Handler.Prepare(&item) {
			item.Handler.Invoke(nil)
		}
		item.Release()
	}
	if !slices.Equal(r.ran, names) {
		r.t.Fatalf("ran %q, want %q", r.ran, names)
	}
}

// newRig returns a rig that must be empty at the end of the test, and then be charged for nothing.
func newRig(t *testing.T) *rig {
	r := &rig{t: t}
	t.Cleanup(func() {
		if r.Bytes() != 0 {
			t.Errorf("the queue is still charged for %d bytes", r.Bytes())
		}
	})
	return r
}

func TestHoldDelaysOnlyMessages(t *testing.T) {
	q := newRig(t)
	q.Hold(true)
	q.Add(q.item("first message"))
	q.Notify(q.notice("notice"))
	q.Add(q.item("second message"))
	q.expect("notice")

	q.Hold(false)
	q.expect("first message", "second message")
}

func TestStampedMessagesAreReleasedInOrderOfTime(t *testing.T) {
	q := newRig(t)
	for _, at := range []lbts.Time{3, 1, 2} {
		q.AddStamped(at, lbts.Rank{}, q.item(fmt.Sprint("at ", at)))
	}
	q.expect()

	q.Release(lbts.At(3), true)
	q.expect("at 1", "at 2")
	q.Release(lbts.After(3), true)
	q.expect("at 3")
}

func TestEachResumeEndsTheOldestPostpone(t *testing.T) {
	q := newRig(t)
	q.Notify(q.notice("before"))
	q.Postpone()
	q.Notify(q.notice("behind the first"))
	q.Postpone()
	q.Add(q.item("behind the second"))
	q.expect("before")

	q.Resume()
	q.expect("behind the first")
	q.Resume()
	q.expect("behind the second")
}

func TestOnlyInterjectedCallbacksRunWhileSuspended(t *testing.T) {
	q := newRig(t)
	q.Notify(q.notice("ordinary"))
	q.Suspend(true)
	q.Interject(q.notice("save"))
	q.expect("save")

	q.Suspend(false)
	q.Interject(q.notice("saved"))
	q.expect("saved", "ordinary")
}

func TestMergedCallbackDoesNotOvertake(t *testing.T) {
	q := newRig(t)
	q.Merge("key", q.item("first"))
	q.Merge("key", q.item("replaced"))
	q.Notify(q.notice("other"))
	q.Merge("key", q.item("last"))
	q.expect("first", "other", "last")
}

func TestRunIsSplitIntoItsRecords(t *testing.T) {
	const kind = 1
	q := newRig(t)
	block := wire.CopyBlock([]byte{kind, 1, 'a', kind, 2, 'b', 'c', kind, 1, 'd'})
	block.Hold()
	q.Add(delivery.Item{Handler: q, Block: block, Record: block.B, Run: 3})
	q.expect("a", "bc", "d")

	// A block is emptied when its last holder releases it.
	if len(block.B) == 0 {
		t.Fatal("the queue released a hold that was not its own")
	}
	block.Release()
	if len(block.B) != 0 {
		t.Fatal("the queue kept a hold on the block")
	}
}

func TestUpcomingShowsRecordsWithoutTakingThem(t *testing.T) {
	const kind = 1
	q := newRig(t)
	block := wire.CopyBlock([]byte{kind, 1, 'a', kind, 2, 'b', 'c'})
	q.Add(delivery.Item{Handler: q, Block: block, Record: block.B, Run: 2})
	q.Notify(q.notice("notice"))
	q.Add(delivery.Item{Handler: q, Record: []byte("d"), Kind: kind})

	var shown []string
	for kind, record := range q.Upcoming() {
		shown = append(shown, fmt.Sprintf("%d:%s", kind, record))
	}
	want := []string{"1:a", "1:bc", "0:", "1:d"}
	if !slices.Equal(shown, want) {
		t.Errorf("showed %q, want %q", shown, want)
	}
	q.expect("a", "bc", "notice", "d")
}

func TestCrowdedQueueTellsOnlyTheNetChange(t *testing.T) {
	type change = delivery.Change[bool]
	cases := map[string]struct {
		limit int
		want  []string
	}{
		"with room": {limit: 1 << 20, want: []string{"[1 2] true", "[1] false"}},
		"crowded":   {limit: 0, want: []string{"[2] true"}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			q := newRig(t)
			q.SetLimit(c.limit)
			adviser := delivery.Adviser[string, bool]{
				Tell: func(_ string, attributes []omt.AttributeHandle, inScope bool) delivery.Notice {
					return q.notice(fmt.Sprint(attributes, inScope))
				},
			}
			adviser.Advise(&q.Queue, "object", []change{{Attribute: 2, To: true}, {Attribute: 1, To: true}})
			adviser.Advise(&q.Queue, "object", []change{{Attribute: 1, From: true}})
			q.expect(c.want...)
		})
	}
}
