package federation

import "github.com/meshrti/meshrti/peer/internal/services/bus"

// Rejoin seats a tool again after a restore, as a new federate of the same name.
func (p *Part) Rejoin(tool *bus.Federate) {
	p.LastHandle++
	f := &bus.Federate{Handle: p.LastHandle, Name: tool.Name, Type: tool.Type, Directive: tool.Directive, Member: tool.Member}
	p.membership.Join(f, tool.Member.Role)
}
