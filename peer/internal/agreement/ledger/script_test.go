package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// TestScripts runs the scenarios in testdata. Each has the word "script", then one step to a line,
// and below the dashes what the nodes did. Times count from the start of the script.
// After a change, run the test with -rewrite and review the difference.
//
//	start a,b,c [grace=10s] [outage=1m] [alone]   Begin a new cluster, whose nodes have joined in this order.
//	run 2s, trace 2s                              Let time pass. With trace, show the records that arrive.
//	status [a,b]                                  Show how each member sees the execution, or only those named.
//
//	admit x by a [grace=10s]                      Have a new node apply to the steward a.
//	apply-again x a                               Have x repeat its application to a.
//	join x, join-as-tool x, resign x, leave x     Propose that entry.
//	propose x word                                Propose a plain entry.
//	join-endorsed x                               Propose a join that the steward must add to.
//	propose-kind x 9 word, send-kind x 12 a       Propose an entry, or send a a record, of any kind.
//	send a b                                      Send a record that is not the ledger's.
//	evict a b, declare-dead a b                   Do at a what an operator can ask for.
//
//	stop x, sleep x, resume x                     Stop a process or its whole host, and let it run again.
//	thaw x                                        End a sleep that shows on no clock, as in a virtual machine.
//	absent a b                                    End the membership of a, which tells b so, and how it voted.
//	shun a b                                      Have a tell b that it has cut b off.
//	kill x                                        End a process. Those that it can reach see an orderly end.
//	power-off x                                   End a host, so that nobody gets any proof.
//	loading x, loaded x                           Keep x busy with the slow part of joins and snapshots, and end that.
//	note-delay x 700ms                            Have x read its notes late.
//	event a KIND b                                Have the host of a report something of b. See eventKinds.
//
//	partition a,b c                               Block everything between two groups.
//	block-datagrams a,b c, block-notes a,b c      Block one kind of traffic, only from the first group to the second.
//	reconnect a b                                 Repeat the notice of a to b, as a new connection does.
//	latency 200ms                                 Have every datagram take that much longer.
//	heal                                          Open all paths.
func TestScripts(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, file string) {
		var c *cluster
		datadriven.RunTest(t, file, func(t *testing.T, script *datadriven.TestData) string {
			if strings.HasPrefix(script.Input, "start ") {
				c = newCluster(t)
			}
			c.t = t
			c.began = c.now
			c.output.Reset()
			for line := range strings.Lines(script.Input) {
				words := strings.Fields(line)
				c.do(words[0], words[1:])
			}
			c.checkLogs()
			return cmp.Or(c.output.String(), "nothing happens")
		})
	})
}

var effects = map[string]Effect{"join": MakesVoter, "join-endorsed": MakesVoter, "join-as-tool": MakesTool, "resign": Retires}

var states = map[string]processState{"stop": stopped, "sleep": asleep, "resume": running, "power-off": dead}

var eventKinds = map[string]host.EventKind{
	"busy":    host.Busy,
	"gone":    host.Gone,
	"reset":   host.Reset,
	"aborted": host.Aborted,
}

func (c *cluster) do(step string, words []string) {
	switch step {
	case "start":
		c.start(strings.Split(words[0], ","), words[1:])
	case "run", "trace":
		c.isTracing = step == "trace"
		c.run(c.duration(words[0]))
	case "status":
		c.status(words)
	case "admit":
		c.admit(words[0], c.byName(words[2]), c.option(words, "grace", 10*time.Second))
	case "partition":
		for _, blocked := range []map[path]bool{c.blockedDatagrams, c.blockedNotes} {
			c.block(blocked, words[0], words[1])
			c.block(blocked, words[1], words[0])
		}
	case "block-datagrams":
		c.block(c.blockedDatagrams, words[0], words[1])
	case "block-notes":
		c.block(c.blockedNotes, words[0], words[1])
	case "latency":
		c.latency = c.duration(words[0])
	case "heal":
		clear(c.blockedDatagrams)
		clear(c.blockedNotes)
	default:
		for name := range strings.SplitSeq(words[0], ",") {
			c.byName(name).do(step, words[1:])
		}
	}
}

func (n *node) do(step string, words []string) {
	c := n.cluster
	switch step {
	case "join", "join-endorsed", "join-as-tool", "resign":
		n.requests = append(n.requests, n.ledger.Propose([]byte(step), effects[step]))
	case "propose":
		n.requests = append(n.requests, n.ledger.Propose([]byte(words[0]), Plain))
	case "propose-kind":
		n.ledger.request(entryKind(c.kind(words[0])), []byte(words[1]))
	case "send-kind":
		to := n.member(words[1])
		n.ledger.sendBytes(members.Of(to.Slot), c.kind(words[0]), nil)
	case "apply-again":
		n.applyTo(c.byName(words[0]))
	case "leave":
		n.requests = append(n.requests, n.ledger.Leave())
	case "send":
		n.link.Begin(link.Data, members.Of(n.member(words[0]).Slot), FirstFree, 0)
		n.link.End()
	case "reconnect":
		c.notes = slices.Insert(c.notes, 0, n.notices[c.byName(words[0])])
	case "evict":
		isAccepted := n.ledger.Evict(n.member(words[0]))
		n.say("may evict %s: %v", words[0], isAccepted)
	case "declare-dead":
		n.ledger.DeclareDead(n.member(words[0]))
	case "stop", "sleep", "resume", "power-off":
		n.state = states[step]
	case "thaw":
		n.frozen = n.slept
		n.state = running
	case "absent":
		n.tellAbsence(c.byName(words[0]))
	case "shun":
		to := c.byName(words[0])
		to.ledger.CutOffBy(to.member(n.name))
	case "kill":
		n.kill()
	case "loading":
		n.isLoading = true
	case "loaded":
		n.isLoading = false
		n.ledger.Prepared()
	case "note-delay":
		n.noteDelay = c.duration(words[0])
	case "event":
		n.report(eventKinds[words[0]], c.byName(words[1]))
	default:
		c.t.Fatalf("there is no step %q", step)
	}
}

func (n *node) member(name string) *Member { return n.ledger.ByID(n.cluster.byName(name).self.ID) }

func (c *cluster) duration(text string) time.Duration {
	duration, err := time.ParseDuration(text)
	if err != nil {
		c.t.Fatal(err)
	}
	return duration
}

func (c *cluster) kind(text string) byte {
	kind, err := strconv.ParseUint(text, 10, 8)
	if err != nil {
		c.t.Fatal(err)
	}
	return byte(kind)
}

func (c *cluster) option(words []string, name string, usual time.Duration) time.Duration {
	for _, word := range words {
		value, isOption := strings.CutPrefix(word, name+"=")
		if isOption {
			return c.duration(value)
		}
	}
	return usual
}

func (c *cluster) start(names, options []string) {
	grace := c.option(options, "grace", 10*time.Second)
	c.outage = c.option(options, "outage", c.outage)
	c.carriesOnAlone = slices.Contains(options, "alone")

	founder := c.addNode(names[0], grace)
	founder.ledger = Create(founder.self, c.carriesOnAlone, founder.newConfig(&Member{Applicant: founder.self, Number: 1}))
	founder.do("join", nil)
	for _, name := range names[1:] {
		c.admit(name, founder, grace)
		c.run(100 * time.Millisecond)
		c.byName(name).do("join", nil)
	}
	c.run(12*time.Second - c.now)
	c.began = c.now
	c.output.Reset()
}

func (c *cluster) admit(name string, steward *node, grace time.Duration) {
	n := c.addNode(name, grace)
	n.askedAt = c.now
	n.applyTo(steward)
}

func (n *node) applyTo(steward *node) {
	err := steward.ledger.Admit(n.self)
	if err != nil {
		n.cluster.t.Fatal(err)
	}
}

func (c *cluster) block(blocked map[path]bool, senders, receivers string) {
	for from := range strings.SplitSeq(senders, ",") {
		for to := range strings.SplitSeq(receivers, ",") {
			blocked[path{from: c.byName(from), to: c.byName(to)}] = true
		}
	}
}

func (n *node) tellAbsence(to *node) {
	m := n.ledger.ByID(to.self.ID)
	abstained := m != nil && n.ledger.NeverOpposed(m)
	n.ledger.End(ErrRemoved)
	to.ledger.Gone(to.member(n.name), abstained)
}

// kill lets each watcher that the node can reach read its last notes, and then see its end.
func (n *node) kill() {
	c := n.cluster
	c.carryNotes()
	n.state = dead
	for _, watcher := range c.nodes {
		if !watcher.watched[n.self.ID] || c.blockedNotes[path{from: n, to: watcher}] {
			continue
		}
		for _, left := range watcher.takeUnreadFrom(n) {
			watcher.events = append(watcher.events, host.Event{Kind: host.Posted, ID: n.self.ID, Note: left.Note})
		}
		watcher.events = append(watcher.events, host.Event{Kind: host.Gone, ID: n.self.ID, InOrder: true})
	}
}

// report queues an event. A broken connection discards the notes that were not read, as on Windows.
func (n *node) report(kind host.EventKind, about *node) {
	if kind == host.Reset || kind == host.Aborted {
		n.takeUnreadFrom(about)
	}
	n.events = append(n.events, host.Event{Kind: kind, ID: about.self.ID})
}

func (n *node) takeUnreadFrom(sender *node) []note {
	var taken, kept []note
	for _, unread := range n.unread {
		if unread.from == sender {
			taken = append(taken, unread)
		} else {
			kept = append(kept, unread)
		}
	}
	n.unread = kept
	return taken
}

func (c *cluster) status(only []string) {
	for _, n := range c.nodes {
		isWanted := len(only) == 0 || slices.Contains(strings.Split(only[0], ","), n.name)
		if isWanted && n.isMember() {
			fmt.Fprintf(&c.output, "%s: %s\n", n.name, strings.Join(n.view(), "; "))
		}
	}
}

func (n *node) view() []string {
	l := n.ledger
	if !l.Ready() {
		return []string{"not ready"}
	}
	view := []string{
		"members " + n.names(l.others().With(l.Self.Slot)),
		"steward " + n.cluster.byID(l.Steward().ID).name,
	}
	if len(l.pending) > 0 {
		view = append(view, fmt.Sprint("pending entries ", len(l.pending)))
	}
	addSet := func(label string, set members.Set) {
		if !set.Empty() {
			view = append(view, label+" "+n.names(set))
		}
	}
	addSet("missing", l.detector.missing)
	addSet("cut off", l.change.cut)
	addSet("gone", l.change.gone)
	addSet("opposes", l.change.opposed)
	addSet("does not count", l.excusedOn(l.sideWithout(l.detector.missing)))
	addSet("no lease on", l.filter(l.link.Present(), func(m *Member) bool { return !l.hasLease(m) }))
	addSet("in doubt about", l.filter(l.others(), (*Member).isInDoubt))
	addSet("does not watch", l.filter(l.others(), func(m *Member) bool { return !m.watched }))
	return view
}
