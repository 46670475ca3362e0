//go:build !plainsockets

package sockets

import "time"

const (
	// spinTime is how long a Park may poll before it sleeps, and what a datagram caught that way is worth.
	spinTime = 50 * time.Microsecond
	// leastTries take less than that on an idle core. On a crowded one the time goes to others, and is no reason to sleep.
	leastTries = 32
	// crowdWorth is added for each other datagram of the same catch: the more peers
	// take turns on a core, the longer a yield lasts and the more a sleep costs.
	crowdWorth = 12 * time.Microsecond
	// spinCredit bounds savings and debt. It covers a stray time slice lost to another process.
	spinCredit = 4 * time.Millisecond
	// repayment is what each sleep takes off the debt, and so the mean cost of trying again.
	repayment = 3 * time.Microsecond
)

// spinAccount learns whether spinning pays. A spin is charged all the time it took:
// a yield to a process that computes loses a whole time slice, where a sleeper would
// have been woken at once.
type spinAccount struct {
	spent time.Duration // of spinCredit
	// crowd is how many peers beyond the first this one works with. A crowd's rounds are long and uneven, and
	// pay only once most of it spins, so each of them adds to the savings allowed and to the repayment.
	crowd time.Duration
	// caught is set if the last spin ended in a datagram, and before is how many had been received until then.
	caught bool
	before uint64
}

// allows reports whether to spin now, given how many datagrams have been received in all.
func (a *spinAccount) allows(received uint64) bool {
	if a.caught {
		catch := time.Duration(min(received-a.before, 1<<10))
		a.spent -= catch * (spinTime + catch*crowdWorth)
		a.caught = false
	}
	a.spent = min(max(a.spent, -a.crowd*spinCredit/4), 2*spinCredit)
	if a.spent > spinCredit {
		a.spent -= repayment * (1 + a.crowd)
		return false
	}
	return true
}

func (a *spinAccount) charge(took time.Duration, caught bool, received uint64) {
	a.spent += took
	a.caught = caught
	a.before = received
}
