package saves

// These are the names of the sections that Services writes.
const (
	// CallsSection is both a shared and a local section.
	CallsSection = "microservices"
	// StatesSection is shared. The first release did not write it.
	StatesSection = "service states"
)

// Services is the part through which microservices follow saves and restores. It answers alike at every member.
type Services interface {
	// SaveServices and RestoreServices start the work when first called, and report whether it is done.
	// An error ends the round. Call them again after ServicesChanged.
	SaveServices(round uint64) (done bool, err error)
	RestoreServices(round uint64, states []byte) (done bool, err error)
	// ReportUnsaved is given the CallsSection of a federate's file that has no StatesSection.
	ReportUnsaved(round uint64, shared, local []byte)
	// EndTransfer says that the round is over.
	EndTransfer()
}

// driveServices starts the microservices' work, and reports whether a round may leave a phase that every federate has finished.
// A restore waits for the services before any federate hears of it, and a save before it is written.
func (p *Part) driveServices(round *roundState) bool {
	ready := true
	var err error
	switch {
	case round.phase == checking:
		states, _ := findSection(decodeManifest(round.manifest).shared, StatesSection)
		ready, err = p.config.Services.RestoreServices(round.id, states)
	case round.phase == draining && !round.isRestore && !round.sawActivity:
		ready, err = p.config.Services.SaveServices(round.id)
	}
	if err != nil {
		p.fail(round, unable, err)
		return false
	}
	return ready
}

// InProgress reports whether the round in progress has that id.
func (p *Part) InProgress(id uint64) bool { return p.current != nil && p.current.id == id }

// ServicesChanged carries on with the round that waits for the services.
func (p *Part) ServicesChanged() {
	// Time has passed, so a save must see once more that nothing is in flight.
	p.current.sawActivity = true
	p.endPhaseIfDone(p.current)
}

// reportUnsaved has a restore learn which services were called before a save that holds no states.
func (p *Part) reportUnsaved(round *roundState) {
	shared := decodeManifest(round.manifest).shared
	_, hasStates := findSection(shared, StatesSection)
	if hasStates {
		return
	}
	sharedCalls, _ := findSection(shared, CallsSection)
	localCalls, _ := findSection(round.own.savedFile.local, CallsSection)
	p.config.Services.ReportUnsaved(round.id, sharedCalls, localCalls)
}
