package directory

import (
	"net/netip"
	"slices"

	"github.com/meshrti/meshrti/peer/host"
)

// mostUnaccounted bounds the former members that are remembered. The oldest make room.
const mostUnaccounted = 1024

// formerMember is a peer that kept an execution when this one lost touch with it.
type formerMember struct {
	name string
	id   host.ID
	addr netip.AddrPort
}

// Remember has every search for a name wait for a peer, until that peer has answered or is accounted for.
// Otherwise a federate that was cut off would take its federation for absent, and create a second one.
func (d *Directory) Remember(name string, id host.ID, addr netip.AddrPort) {
	d.forgetMember(id, name)
	excess := max(len(d.unaccounted)-mostUnaccounted, 0)
	d.unaccounted = append(d.unaccounted[excess:], formerMember{name: name, id: id, addr: addr})
}

// AccountFor notes that a peer is no longer there.
func (d *Directory) AccountFor(id host.ID) {
	d.forget(func(m formerMember) bool { return m.id == id })
	for _, s := range d.searches {
		if r := s.respondents[id]; r != nil {
			r.required = false
			s.addPeersAt = 0 // It may have admitted peers that the search has not asked.
		}
	}
}

// Rejoined notes that this peer is a member of an execution of that name again.
func (d *Directory) Rejoined(name string) {
	d.forget(func(m formerMember) bool { return m.name == name })
}

func (d *Directory) forgetMember(id host.ID, name string) {
	d.forget(func(m formerMember) bool { return m.id == id && m.name == name })
}

func (d *Directory) forget(match func(formerMember) bool) {
	d.unaccounted = slices.DeleteFunc(d.unaccounted, match)
}
