package gossip_test

import (
	"encoding/json"
	"net/netip"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
)

// A peer process reports commandDone after each command. It answers "report direct" with direct if its connection is direct.
const (
	commandDone gossip.Kind = 110 + iota
	direct
)

// quietPeriod is how long a test waits for an event that must not come. It outlasts the confirmation of a reset.
const quietPeriod = 700 * time.Millisecond

// command is something for a peer process to do.
type command struct {
	Verb string
	ID   uint64
	Addr netip.AddrPort
	Note gossip.Note
	Name string
}

// systemCommands are those that only some systems can carry out.
var systemCommands map[string]func(*gossip.Node, command)

// runCommand carries out the line, if it is a command.
func runCommand(node *gossip.Node, line []byte, report func(gossip.Event)) (isCommand bool) {
	var cmd command
	err := json.Unmarshal(line, &cmd)
	if err != nil {
		return false
	}

	switch cmd.Verb {
	case "unwatch":
		node.Unwatch(cmd.ID)
	case "rewatch":
		node.Rewatch(cmd.ID)
	case "post":
		node.Post(cmd.ID, cmd.Note)
	case "post and exit":
		node.Post(cmd.ID, cmd.Note)
		os.Exit(0)
	case "probe":
		node.Probe(cmd.ID, cmd.Addr)
	case "keep receiving":
		go keepReceiving(node)
	case "report direct":
		if slices.ContainsFunc(node.Peers(), func(p gossip.Peer) bool { return p.ID == cmd.ID && p.Direct }) {
			report(gossip.Event{Kind: direct, ID: cmd.ID})
		}
	case "hold name":
		if err := node.HoldName(cmd.Name); err != nil {
			panic(err)
		}
	default:
		systemCommands[cmd.Verb](node, cmd)
	}
	report(gossip.Event{Kind: commandDone})
	return true
}

func keepReceiving(node *gossip.Node) {
	for range waitLimit / (50 * time.Millisecond) {
		node.NoteReceive()
		time.Sleep(50 * time.Millisecond)
	}
}

// tell gives the process a command, and does not wait for it.
func (p *process) tell(cmd command) {
	p.t.Helper()
	if err := json.NewEncoder(p.input).Encode(cmd); err != nil {
		p.t.Fatal(err)
	}
}

// do gives the process a command, and waits until it is carried out.
func (p *process) do(cmd command) {
	p.t.Helper()
	before := p.count(commandDone, 0)
	p.tell(cmd)
	eventually(p.t, cmd.Verb, func() bool { return p.count(commandDone, 0) > before })
}

func (p *process) isDirectTo(id uint64) bool {
	p.t.Helper()
	p.do(command{Verb: "report direct", ID: id})
	return p.has(direct, id)
}

func (p *process) kill() {
	p.t.Helper()
	p.signal(os.Kill)
	_, _ = p.cmd.Process.Wait() // It was killed.
}

func (h *history) count(kind gossip.Kind, id uint64) int {
	return len(slices.DeleteFunc(h.about(id), func(k gossip.Kind) bool { return k != kind }))
}

func (h *history) countOfKind(kind gossip.Kind) int {
	return len(slices.DeleteFunc(h.all(), func(event gossip.Event) bool { return event.Kind != kind }))
}

// awaitEvent waits for an event, and returns its index in the history.
func (h *history) awaitEvent(event gossip.Event) int {
	h.t.Helper()
	eventually(h.t, event.Kind.String(), func() bool { return slices.Contains(h.all(), event) })
	return slices.Index(h.all(), event)
}

// never fails the test if there is an event of one of the kinds about the peer, now or after quietPeriod.
func (h *history) never(id uint64, kinds ...gossip.Kind) {
	h.t.Helper()
	time.Sleep(quietPeriod)
	for _, kind := range kinds {
		if h.has(kind, id) {
			h.t.Errorf("got %v among %v", kind, h.about(id))
		}
	}
}

func gone(id uint64) gossip.Event { return gossip.Event{Kind: gossip.Gone, ID: id} }

func goneInOrder(id uint64) gossip.Event {
	return gossip.Event{Kind: gossip.Gone, ID: id, InOrder: true}
}

func noteEvent(kind gossip.Kind, id uint64, note gossip.Note) gossip.Event {
	return gossip.Event{Kind: kind, ID: id, Note: note}
}

func question(stamp uint64) gossip.Note { return gossip.Note{Execution: 7, Member: 3, Stamp: stamp} }

func notice(execution, stamp uint64) gossip.Note {
	return gossip.Note{Execution: execution, Member: 3, Stamp: stamp, Notice: true}
}

// watchedProcess returns a peer of this process that holds a connection to one in another.
func watchedProcess(t *testing.T) (*local, *process) {
	t.Helper()
	t.Parallel()
	settings := privateSettings()
	watcher := start(t, settings)
	watched := spawn(t, settings)
	watcher.hold(watched.id)
	return watcher, watched
}
