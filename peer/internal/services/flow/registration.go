package flow

import "github.com/meshrti/meshrti/peer/internal/network/link"

// AdmitRegistration counts the registration of an object. It returns a Wait unless every other federate can take one more.
// Registrations take far more room at their receivers than on the wire, so the link's window would let too many be under way.
func (p *Part) AdmitRegistration(name string) error {
	const registrationBytes = 32
	blockers := p.Blocking(link.Data, p.roster.Others())
	if !blockers.Empty() {
		return p.WaitForRoom(blockers)
	}

	admitted := p.Admit(registrationBytes + len(name))
	if !admitted {
		return p.WaitForAnswer(p.outbox.Owed())
	}
	return nil
}
