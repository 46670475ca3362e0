package saves

import "github.com/meshrti/meshrti/peer/internal/base/wire"

// The sections that Services has a say in.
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

// servicesReady reports whether a round may leave a phase that every federate has finished.
// A restore waits for the services before any federate hears of it, and a save before it is written.
func (p *Part) servicesReady(o *round) bool {
	ready := true
	var err error
	switch {
	case o.phase == checking:
		states, _ := findSection(decodeManifest(o.manifest).shared, StatesSection)
		ready, err = p.config.Services.RestoreServices(o.id, states)
	case o.phase == draining && !o.restore && !o.stirred:
		ready, err = p.config.Services.SaveServices(o.id)
	}
	if err != nil {
		p.failBecause(o, unable, err)
		return false
	}
	return ready
}

// InProgress reports whether the round in progress has that id.
func (p *Part) InProgress(round uint64) bool { return p.current != nil && p.current.id == round }

// ServicesChanged carries on with the round that waits for the services.
func (p *Part) ServicesChanged() {
	// Time has passed, so a save must see once more that nothing is in flight.
	p.current.stirred = true
	p.proceed(p.current)
}

// reportUnsaved has a restore learn which services were called before a save that holds no states.
func (p *Part) reportUnsaved(o *round) {
	shared := decodeManifest(o.manifest).shared
	_, hasStates := findSection(shared, StatesSection)
	if hasStates {
		return
	}
	sharedCalls, _ := findSection(shared, CallsSection)
	localCalls, _ := findSection(o.own.read.local, CallsSection)
	p.config.Services.ReportUnsaved(o.id, sharedCalls, localCalls)
}

func findSection(sections []byte, name string) (content []byte, found bool) {
	r := wire.Read(sections)
	for r.More() {
		section := r.Text()
		content := r.Bytes()
		if section == name {
			return content, true
		}
	}
	return nil, false
}
