package gossip_test

import (
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
)

func TestAPeerThatClosesIsGoneInOrderDespiteItsGoodbye(t *testing.T) {
	watcher, leaver := watchedProcess(t)
	if err := leaver.input.Close(); err != nil {
		t.Fatal(err)
	}
	watcher.awaitEvent(gone(leaver.id))
	watcher.awaitEvent(goneInOrder(leaver.id))
}

func TestANoteIsDeliveredAndReadOnAConnectionOfEitherPeer(t *testing.T) {
	watcher, watched := watchedProcess(t)
	watcher.Post(watched.id, question(1))
	watched.awaitEvent(noteEvent(gossip.Posted, watcher.id, question(1)))
	delivered := watcher.awaitEvent(noteEvent(gossip.Delivered, watched.id, question(1)))
	read := watcher.awaitEvent(noteEvent(gossip.Read, watched.id, question(1)))
	if read < delivered {
		t.Errorf("Read came before Delivered: %v", watcher.all())
	}

	watched.do(command{Verb: "post", ID: watcher.id, Note: notice(1, 2)})
	watcher.awaitEvent(noteEvent(gossip.Posted, watched.id, notice(1, 2)))
	watched.awaitEvent(noteEvent(gossip.Read, watcher.id, notice(1, 2)))
	watched.never(watcher.id, gossip.Delivered)
}

func TestTheLatestNoticeOfEachExecutionOpensALaterConnection(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	for _, posterDials := range []bool{true, false} {
		poster := start(t, settings)
		other := spawn(t, settings)
		for _, note := range []gossip.Note{notice(1, 1), notice(2, 1), question(5), notice(1, 2)} {
			poster.Post(other.id, note)
		}
		if posterDials {
			poster.hold(other.id)
			poster.awaitEvent(noteEvent(gossip.Delivered, other.id, notice(1, 2)))
		} else {
			other.hold(poster.id)
		}
		other.awaitEvent(noteEvent(gossip.Posted, poster.id, notice(2, 1)))
		other.awaitEvent(noteEvent(gossip.Posted, poster.id, notice(1, 2)))
		if count := other.count(gossip.Posted, poster.id); count != 2 {
			t.Errorf("got %d notes, want 2: %v", count, other.all())
		}
	}
}

func TestAPeerThatForgotANoticeIsNotGoneInOrder(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	watcher := start(t, settings)
	poster := spawn(t, settings)
	for execution := range uint64(gossip.MaxNoticesPerPeer + 1) {
		poster.do(command{Verb: "post", ID: watcher.id, Note: notice(execution, 1)})
	}

	watcher.hold(poster.id)
	if err := poster.input.Close(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "Gone for the goodbye and for the connection", func() bool { return watcher.count(gossip.Gone, poster.id) >= 2 })
	if slices.Contains(watcher.all(), goneInOrder(poster.id)) {
		t.Error("Gone claims that no note is missing")
	}
}

func TestAReleasedConnectionProvesNothing(t *testing.T) {
	a, b := watchedProcess(t)
	b.hold(a.id)
	before := a.WatchConnections(b.id)
	a.ResetWatches()
	eventually(t, "one connection to be replaced", func() bool {
		now := a.WatchConnections(b.id)
		return len(now) == 2 && slices.Contains(before, now[0]) && !slices.Contains(before, now[1])
	})
	a.Unwatch(b.id)
	b.do(command{Verb: "unwatch", ID: a.id})
	eventually(t, "the connections to end", func() bool { return len(a.WatchConnections(b.id)) == 0 })
	a.never(b.id, gossip.Gone, gossip.Reset, gossip.Aborted)
	b.never(a.id, gossip.Gone, gossip.Reset, gossip.Aborted)
}

func TestPeersOfOneProcessHaveTheSameEventsWithoutAConnection(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	a := start(t, settings)
	b := start(t, settings)
	a.hold(b.id)
	a.Post(b.id, question(1))
	b.awaitEvent(noteEvent(gossip.Posted, a.id, question(1)))
	a.awaitEvent(noteEvent(gossip.Delivered, b.id, question(1)))
	a.awaitEvent(noteEvent(gossip.Read, b.id, question(1)))
	eventually(t, "Busy", func() bool {
		a.Probe(b.id, b.data)
		return a.has(gossip.Busy, b.id)
	})
	if conns := a.WatchConnections(b.id); len(conns) != 0 {
		t.Errorf("there are connections from %v", conns)
	}

	b.Post(a.id, notice(1, 1))
	b.stop()
	ended := a.awaitEvent(goneInOrder(b.id))
	posted := a.awaitEvent(noteEvent(gossip.Posted, b.id, notice(1, 1)))
	if ended < posted {
		t.Errorf("Gone came before Posted: %v", a.all())
	}
}

func TestOnlyAPeerThatDoesNotReceiveIsBusy(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	asker := start(t, settings)
	busy := spawn(t, settings)
	attentive := spawn(t, settings)
	attentive.do(command{Verb: "keep receiving"})
	attentive.await(gossip.Settled, 0)
	eventually(t, "Busy several times", func() bool {
		asker.Probe(busy.id, asker.data)
		asker.Probe(attentive.id, asker.data)
		time.Sleep(100 * time.Millisecond)
		return asker.count(gossip.Busy, busy.id) >= 5
	})
	asker.never(attentive.id, gossip.Busy, gossip.Refused, gossip.Gone)
}

func TestAReplayedAnswerIsNoSignOfBeingBusy(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	asker := start(t, settings)
	busy := start(t, settings)
	answer := busy.BusyAnswer(asker.Node)
	send(t, asker.Addr(), answer, answer)
	asker.awaitEvent(gossip.Event{Kind: gossip.Busy, ID: busy.id})
	busy.BusyAnswer(asker.Node) // This opens a new question.
	send(t, asker.Addr(), answer)
	time.Sleep(quietPeriod)
	if count := asker.count(gossip.Busy, busy.id); count != 1 {
		t.Errorf("one answer gave Busy %d times", count)
	}
}
