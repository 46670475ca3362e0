package gossip

import (
	"errors"
	"fmt"
	"syscall"
)

// Blindness returns the Reason of the latest Blind event, or nothing if Settled or Moved has followed it.
func (n *Node) Blindness() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.blindness
}

// reportBlind reports and logs a reason once for as long as it holds.
func (n *Node) reportBlind(reason string) {
	n.mu.Lock()
	isNews := n.blindness != reason && n.ctx.Err() == nil
	if isNews {
		n.blindness = reason
		n.emit(Event{Kind: Blind, Reason: reason})
	}
	n.mu.Unlock()
	if isNews {
		n.log.Warn("cannot look for other peers", "reason", reason)
	}
}

func (n *Node) reportSettled(l *look) {
	n.mu.Lock()
	wasBlind := n.blindness != ""
	n.blindness = ""
	l.over = true
	n.emit(Event{Kind: Settled})
	n.mu.Unlock()
	if wasBlind {
		n.log.Info("can look for other peers again", "interface", l.endpoint.cfg.Adapter.Name)
	}
}

// reasonForFailedHello returns the reason for Blind after a hello could not be multicast,
// or nothing if the peer can do without multicast. It needs the node's mu.
func (l *look) reasonForFailedHello(err error) string {
	ep := l.endpoint
	hasSeeds := len(ep.cfg.Seeds) > 0
	name := ep.cfg.Adapter.Name
	switch {
	case hasSeeds && l.reachedOut && !l.hasMulticast:
		// Multicast has never worked, but unicast has reached another host.
		return ""
	case errors.Is(err, errHostUnreachable):
		// This is how macOS refuses a program the local network, which stops unicast too.
		return fmt.Sprintf("the system refuses to send on %s (%v); on macOS, allow this program or its terminal "+
			"under System Settings > Privacy & Security > Local Network", name, err)
	case hasSeeds, ep.noMulticast != nil && ep.cfg.Addr.IsLoopback():
		return ""
	case errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.ENETDOWN), errors.Is(err, syscall.ENODEV):
		// A send can fail before the adapter's change is noticed.
		return fmt.Sprintf("nothing can be sent on %s (%v); check that it is connected and has its address", name, err)
	default:
		return fmt.Sprintf("multicast cannot be sent on %s (%v); let it pass this host's firewall, or set MESHRTI_SEEDS", name, err)
	}
}
