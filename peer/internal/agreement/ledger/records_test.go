package ledger

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// These tests hand a member records that no script brings about, since only a faulty member would send them.

func startCluster(t *testing.T, names ...string) *cluster {
	c := newCluster(t)
	c.start(names, nil)
	return c
}

// receive hands the node a record past its link.
func (n *node) receive(from string, kind byte, record *wire.Buffer) {
	r := wire.Read(record.B)
	n.ledger.Receive(n.member(from).Slot, kind, &r)
}

func TestAnEchoOfAStampThatWasNeverMadeGivesNoLease(t *testing.T) {
	c := startCluster(t, "a", "b")
	b := c.byName("b")
	c.do("partition", []string{"a", "b"})

	h := heartbeat{echo: b.ledger.stamp() + stamp(time.Hour)}
	var record wire.Buffer
	h.encode(&record)
	b.receive("a", recordHeartbeat, &record)

	c.run(longestTerm)
	if b.ledger.hasLease(b.member("a")) {
		t.Error("the lease has outlasted its term")
	}
}

// runUntilInstalling returns once the steward has sent an installation, which nobody has read yet.
func (c *cluster) runUntilInstalling(steward *node) {
	deadline := c.now + time.Minute
	for steward.ledger.change.installation.number == 0 {
		if c.now > deadline {
			c.t.Fatalf("%s installs nothing", steward.name)
		}
		c.run(oneWay)
	}
}

func TestOnlyAConfirmationOfTheLatestInstallationCommitsIt(t *testing.T) {
	c := startCluster(t, "a", "b", "c")
	a := c.byName("a")
	c.byName("c").kill()
	c.runUntilInstalling(a)
	latest := a.ledger.change.installation.number

	for _, number := range []uint64{latest - 1, latest + 1, latest} {
		var record wire.Buffer
		record.Uint(number)
		a.receive("b", recordInstalled, &record)

		committed := a.ledger.Step()
		if committed != (number == latest) {
			t.Fatalf("after a confirmation of installation %d, committed is %v for installation %d", number, committed, latest)
		}
	}
}

func TestAnInstallationDoesNotRepeatAnEntryThatWasApplied(t *testing.T) {
	c := startCluster(t, "a", "b")
	b := c.byName("b")

	// The installation cuts nobody off, and starts with the last entry that b has applied.
	var record wire.Buffer
	record.Uint(1)
	record.Len(0)
	record.Uint(b.ledger.Position() - 1)
	entry{kind: entryPlain, payload: []byte("applied")}.encode(&record)
	entry{kind: entryPlain, payload: []byte("new")}.encode(&record)
	b.receive("a", recordInstall, &record)

	pending := b.ledger.pending
	if len(pending) != 1 || string(pending[0].payload) != "new" {
		t.Errorf("the pending entries are %v", pending)
	}
}
