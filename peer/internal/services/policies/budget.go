package policies

import "time"

// A message whose latency budget is below flushBudget leaves at once. From batchBudget up, it always waits for a batch.
const (
	flushBudget = time.Millisecond
	batchBudget = 16 * time.Millisecond
)

// applyBudget tells the outbox how soon the message that was just written must leave. A budget of 0 is none.
func (p *Part) applyBudget(budget time.Duration) {
	switch {
	case budget >= batchBudget:
		p.outbox.DelayFlush(true)
	case budget > 0 && budget < flushBudget:
		p.outbox.RequestFlush()
	}
}
