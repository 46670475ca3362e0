package flow

import "github.com/meshrti/meshrti/peer/internal/base/members"

// AdmitRequest counts a request whose arguments have size bytes. It returns a Wait if a federate has no room for its callback,
// or if earlier requests must arrive first.
func (p *Part) AdmitRequest(size int) error {
	const requestBytes = 256
	overfull := p.Overfull()
	if !overfull.Empty() {
		return p.WaitForAnswer(overfull)
	}

	admitted := p.Admit(requestBytes + size)
	if !admitted {
		return p.WaitForAnswer(members.Set{})
	}
	return nil
}

// Contested returns the receivers at which the service competes for room with this federate's other sends.
func (w *Wait) Contested() members.Set {
	if !w.forRoom {
		return members.Set{}
	}
	return w.blockers
}
