package saves

import "github.com/meshrti/meshrti/peer/hla"

// RestoreWatch tells a call that waits for a result whether a restore has overtaken it.
type RestoreWatch struct {
	part     *Part
	restores uint64
}

// WatchForRestore returns a watch for the restores that the federate is told of from now on.
func (p *Part) WatchForRestore() RestoreWatch { return RestoreWatch{part: p, restores: p.restores} }

// Err returns hla.ErrRestored once the federate has been told of a restore. The call must then end with that.
func (w RestoreWatch) Err() error {
	if w.part.restores != w.restores {
		return hla.ErrRestored
	}
	return nil
}

// StateIsCurrent is false while a restore has replaced the state but the federate is yet to be told.
// The call must not take that state for its result.
func (w RestoreWatch) StateIsCurrent() bool { return !w.part.Replaced() }
