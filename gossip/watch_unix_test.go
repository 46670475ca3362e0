//go:build unix

package gossip_test

import (
	"net"
	"net/netip"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
)

func init() {
	systemCommands = map[string]func(*gossip.Node, command){"reset at exit": resetAtExit, "read everything": readEverything}
}

// resetAtExit makes the end of this process reset its connections, as on Windows.
func resetAtExit(*gossip.Node, command) {
	for fd := range 256 {
		_ = syscall.SetsockoptLinger(fd, syscall.SOL_SOCKET, syscall.SO_LINGER, &syscall.Linger{Onoff: 1}) // Most are not sockets.
	}
}

// readEverything waits for the last frames of a handshake to be read. To die before that would reset the connection.
func readEverything(node *gossip.Node, cmd command) {
	for node.HasUnreadFrames(cmd.ID) {
		time.Sleep(time.Millisecond)
	}
}

// stop returns once every thread of the process has stopped.
func (p *process) stop() {
	p.t.Helper()
	p.signal(syscall.SIGSTOP)
	if _, err := syscall.Wait4(p.cmd.Process.Pid, nil, syscall.WUNTRACED, nil); err != nil {
		p.t.Fatal(err)
	}
}

func (p *process) resume() { p.signal(syscall.SIGCONT) }

func TestAKilledPeerIsGoneInOrder(t *testing.T) {
	watcher, victim := watchedProcess(t)
	victim.do(command{Verb: "read everything", ID: watcher.id})
	killed := time.Now()
	victim.kill()
	watcher.awaitEvent(goneInOrder(victim.id))
	t.Log("Gone after", time.Since(killed))
}

func TestAPeerWhoseEndResetsIsGoneButNotInOrder(t *testing.T) {
	watcher, victim := watchedProcess(t)
	victim.do(command{Verb: "reset at exit"})
	killed := time.Now()
	victim.kill()
	watcher.awaitEvent(gossip.Event{Kind: gossip.Reset, ID: victim.id})
	watcher.awaitEvent(gone(victim.id))
	t.Log("Gone after", time.Since(killed))
}

// On Linux a write takes the error of a reset, and the read that follows seems to meet an orderly end.
func TestAResetThatAWriteMeetsFirstIsNoOrderlyEnd(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	watcher := spawn(t, settings)
	victim := spawn(t, settings)
	watcher.hold(victim.id)
	watcher.stop()
	victim.do(command{Verb: "post", ID: watcher.id, Note: notice(1, 1)})
	victim.do(command{Verb: "reset at exit"})
	victim.kill()
	watcher.resume()
	watcher.awaitEvent(gossip.Event{Kind: gossip.Reset, ID: victim.id})
	watcher.never(victim.id, gossip.Gone)
}

func TestANoteIsDeliveredToAStoppedPeerWhichReadsItLater(t *testing.T) {
	watcher, sleeper := watchedProcess(t)
	sleeper.stop()
	posted := time.Now()
	watcher.Post(sleeper.id, notice(1, 1))
	watcher.awaitEvent(noteEvent(gossip.Delivered, sleeper.id, notice(1, 1)))
	t.Log("Delivered after", time.Since(posted))
	watcher.never(sleeper.id, gossip.Read, gossip.Gone)
	sleeper.resume()
	sleeper.awaitEvent(noteEvent(gossip.Posted, watcher.id, notice(1, 1)))
	watcher.awaitEvent(noteEvent(gossip.Read, sleeper.id, notice(1, 1)))
}

func TestAPeerThatIsKilledWithNotesUnreadIsGoneButNotInOrder(t *testing.T) {
	watcher, sleeper := watchedProcess(t)
	sleeper.stop()
	watcher.Post(sleeper.id, question(1))
	watcher.awaitEvent(noteEvent(gossip.Delivered, sleeper.id, question(1)))
	sleeper.kill()
	watcher.awaitEvent(gossip.Event{Kind: gossip.Reset, ID: sleeper.id})
	watcher.awaitEvent(gone(sleeper.id))
}

func TestAPeerThatEndsWithAResetIsGoneThoughAMuteProcessHasTakenItsPort(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	settings.Ports = "25800-25819"
	watcher := spawn(t, settings)
	victim := spawn(t, settings)
	watcher.hold(victim.id)
	victim.do(command{Verb: "reset at exit"})
	observer := start(t, settings)
	observer.await(gossip.Found, victim.id)
	peers := observer.Peers()
	index := slices.IndexFunc(peers, func(p gossip.Peer) bool { return p.ID == victim.id })

	watcher.stop()
	victim.kill()
	mute, err := net.Listen("tcp4", peers[index].Gossip.String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = mute.Close() })
	watcher.resume()
	watcher.awaitEvent(gone(victim.id))
}

func TestANoticeIsReportedBeforeTheEndOfItsSender(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	sleeper := spawn(t, settings)
	sender := spawn(t, settings)
	sleeper.hold(sender.id)
	sleeper.stop()
	sender.do(command{Verb: "read everything", ID: sleeper.id})
	sender.do(command{Verb: "post", ID: sleeper.id, Note: notice(1, 1)})
	sender.tell(command{Verb: "post and exit", ID: sleeper.id, Note: notice(1, 2)})
	_, _ = sender.cmd.Process.Wait() // Only its end matters.
	sleeper.resume()
	ended := sleeper.awaitEvent(goneInOrder(sender.id))
	posted := sleeper.awaitEvent(noteEvent(gossip.Posted, sender.id, notice(1, 2)))
	if ended < posted {
		t.Errorf("Gone came before Posted: %v", sleeper.all())
	}
}

func TestNotesThatOverflowAStoppedPeerAreNeitherDeliveredNorHidden(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	poster := start(t, settings)
	sleeper := spawn(t, settings)
	poster.hold(sleeper.id)
	sleeper.hold(poster.id)
	sleeper.stop()
	const tooMany = 50_000
	for stamp := range uint64(tooMany) {
		poster.Post(sleeper.id, notice(1, stamp))
		if stamp%100 == 0 {
			time.Sleep(time.Millisecond)
		}
	}

	poster.Post(sleeper.id, notice(1, tooMany))
	poster.never(sleeper.id, gossip.Gone, gossip.Reset, gossip.Aborted)
	if slices.Contains(poster.all(), noteEvent(gossip.Delivered, sleeper.id, notice(1, tooMany))) {
		t.Error("a notice was delivered to a full buffer")
	}
	poster.stop()
	sleeper.resume()
	eventually(t, "the delivered notes", func() bool {
		return sleeper.count(gossip.Posted, poster.id) >= poster.count(gossip.Delivered, sleeper.id)
	})
	time.Sleep(quietPeriod)
	if slices.Contains(sleeper.all(), goneInOrder(poster.id)) {
		t.Error("Gone claims that no note is missing")
	}
}

func TestProbeProvesTheEndOfAPeerOnThisHostButNotOfAStoppedOne(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	prober := start(t, settings)
	victim := spawn(t, settings)
	prober.await(gossip.Found, victim.id)
	victim.stop()
	prober.await(gossip.Suspected, victim.id)
	prober.Probe(victim.id, prober.data)
	prober.never(victim.id, gossip.Gone, gossip.Refused, gossip.Busy)
	victim.kill()
	probed := time.Now()
	prober.Probe(victim.id, prober.data)
	t.Log("Probe took", time.Since(probed))
	if !slices.Contains(prober.all(), gone(victim.id)) {
		t.Errorf("got %v", prober.about(victim.id))
	}
}

// The port may have been a forwarder's, with the peer alive in a container behind it.
func TestAFreePortOnLoopbackIsNoEndOfAPeerWhoseMarkWasNeverSeen(t *testing.T) {
	t.Parallel()
	prober := start(t, privateSettings())
	conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.MustParseAddrPort("127.0.0.1:0")))
	if err != nil {
		t.Fatal(err)
	}

	const unknown = 2
	data := conn.LocalAddr().(*net.UDPAddr).AddrPort()
	prober.Probe(unknown, data)
	prober.never(unknown, gossip.Gone)
	if err := conn.Close(); err != nil {
		t.Fatal(err)
	}
	prober.Probe(unknown, data)
	prober.never(unknown, gossip.Gone)
}

func TestAStoppedPeerHoldsItsNameUntilItEnds(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	looker := start(t, settings)
	holder := spawn(t, settings)
	looker.await(gossip.Found, holder.id)
	want := looker.Peers()[0].Gossip
	holder.do(command{Verb: "hold name", Name: "Exercise"})
	holder.stop()
	latecomer := start(t, settings)
	if got, found := latecomer.OtherHolder("Exercise"); got != want || !found {
		t.Errorf("got %v, %v; want %v", got, found, want)
	}

	holder.kill()
	looked := time.Now()
	got, found := latecomer.OtherHolder("Exercise")
	t.Log("OtherHolder took", time.Since(looked))
	if found {
		t.Errorf("%v holds the name after its end", got)
	}
}
