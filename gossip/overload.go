package gossip

import "time"

// overloadMemory is how long one call of NoteOverload lets hellos wait.
const overloadMemory = time.Second

// NoteOverload says that the machine has far more tasks than processors. The node then puts off work that each peer does for
// every other. memberlist learns of new peers later, though only so much later however often this is called.
//
// On loopback, a flood of hellos is also answered later, so that a look may miss this peer. A caller that others
// must find at once, because it speaks for an execution, prevents that with mustBeFound.
func (n *Node) NoteOverload(mustBeFound bool) {
	n.busyMachine.Store(true)

	// Only the peers of one host can see from the marks that a peer which they have missed holds an execution.
	ep := n.endpoint()
	if !mustBeFound && ep.cfg.Addr.IsLoopback() {
		until := time.Now().Add(overloadMemory)
		n.answersLateUntil.Store(&until)
		return
	}

	wasLate := n.answersLateUntil.Swap(nil) != nil
	if wasLate && ep.beacons != nil {
		ep.beacons.inboxes[0].hurry()
	}
}

func (n *Node) mayAnswerLate() bool {
	until := n.answersLateUntil.Load()
	return until != nil && time.Now().Before(*until)
}
