package federation

import (
	"fmt"

	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Level returns the execution's feature level. It never falls. A peer may send whatever belongs to this level,
// because a receiver reaches the sender's place in the ledger before it reads a record.
func (p *Part) Level() wire.Level { return p.level }

// RaiseLevel proposes that the execution run at a level that this build knows, or at a later one. Call it when a feature is
// about to be used, and no earlier, since older builds cannot join afterwards. It fails if a federate does not know the level.
func (p *Part) RaiseLevel(level wire.Level) *ledger.Request {
	return p.entries.Propose(bus.EntryRaiseLevel, func(w *wire.Buffer) { w.Uint(uint64(level)) })
}

func (p *Part) onRaiseLevel(_ *ledger.Member, r *wire.Reader) error {
	level := wire.Level(r.Uint())
	if level <= p.level {
		return nil
	}
	for _, f := range p.roster.Federates() {
		newest := p.newestLevels[f.Slot]
		if newest < level {
			return fmt.Errorf("this needs feature level %d, and the build of federate %q knows only up to level %d; "+
				"build that federate with a later release of meshrti", level, f.Name, newest)
		}
	}

	// A member that is no federate has no say, and loses nothing by leaving.
	err := p.build.Levels.Check(level)
	if err != nil {
		p.entries.End(err)
		return err
	}
	p.level = level
	return nil
}
