package gossip

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/netip"
	"syscall"

	"github.com/hashicorp/memberlist"
)

// endpoint is all that ties a node to one address of one adapter. A node that moves makes a new one.
// Its fields do not change once it has started.
type endpoint struct {
	cfg      Config
	self     contact
	listener *net.TCPListener
	// unicast has the same port as the listener, and also sends all multicast.
	unicast *inbox
	// beacons is nil where multicast is unavailable, and noMulticast then says why.
	beacons     *beaconPort
	noMulticast error
	list        *memberlist.Memberlist
	transport   *transport

	ctx    context.Context // ends when the node leaves the endpoint
	cancel context.CancelFunc
}

func (n *Node) endpoint() *endpoint { return n.currentEndpoint.Load() }

// location is the configuration and the addresses that this node has at one moment.
type location struct {
	Config
	self contact
}

func (n *Node) here() location {
	ep := n.endpoint()
	return location{Config: ep.cfg, self: ep.self}
}

// openEndpoint opens an endpoint and makes it the node's. It needs endpointMu.
func (n *Node) openEndpoint(cfg Config, data netip.AddrPort) error {
	conn, listener, err := listen(cfg, n.listeners)
	if err != nil {
		return err
	}
	n.listeners[bindingOf(cfg)] = listener
	self := contact{id: n.id, data: data, gossip: cfg.Advertised(portOf(listener))}
	ep := &endpoint{cfg: cfg, self: self, listener: listener}
	ep.ctx, ep.cancel = context.WithCancel(n.ctx)
	ep.unicast = newInbox(conn, func(packet []byte, source netip.AddrPort) { n.handleUnicast(ep, packet, source) })

	ep.noMulticast = sendMulticastOn(conn, cfg.Adapter)
	if ep.noMulticast == nil {
		ep.beacons, ep.noMulticast = joinBeaconPort(cfg, n)
	}
	isOutOfFiles := errors.Is(ep.noMulticast, syscall.EMFILE) || errors.Is(ep.noMulticast, syscall.ENFILE)
	if isOutOfFiles {
		closeErr := n.closeEndpoint(ep)
		return errors.Join(ep.noMulticast, closeErr)
	}
	if ep.noMulticast != nil {
		n.log.Warn("multicast is unavailable, so peers on other hosts are found only through seeds",
			"interface", cfg.Adapter.Name, "error", ep.noMulticast)
	}
	err = n.startMemberlist(ep)
	if err != nil {
		closeErr := n.closeEndpoint(ep)
		return errors.Join(err, closeErr)
	}

	n.mu.Lock()
	n.currentEndpoint.Store(ep)
	n.forgetListings()
	n.mu.Unlock()
	n.tasks.Go(ep.unicast.run)
	n.tasks.Go(func() { n.accept(ep) })
	return nil
}

// closeEndpoint frees all of an endpoint but its listener. That stays open until Close, because
// other peers take a refused connection for a sign that this one has ended.
func (n *Node) closeEndpoint(ep *endpoint) error {
	ep.cancel()
	stopAccepting(ep.listener)
	ep.beacons.leave(n)
	var err error
	if ep.list != nil {
		err = ep.list.Shutdown()
	}
	closeErr := ep.unicast.close()
	return errors.Join(err, closeErr)
}

func (n *Node) handleUnicast(ep *endpoint, packet []byte, source netip.AddrPort) {
	if !isBeacon(packet) {
		ep.transport.deliver(bytes.Clone(packet), source)
		return
	}
	opened := arrival{source: source, size: len(packet), byUnicast: true}
	opened.beacon, opened.err = n.keys.open(packet)
	n.handle(opened)
}

// send never blocks. Most callers treat a datagram that cannot leave as one lost on the way.
func (ep *endpoint) send(packet []byte, to netip.AddrPort) error {
	if !to.Addr().Is4() {
		return nil
	}
	return sendNow(ep.unicast.conn, packet, to)
}

// multicast sends to one of the groups that beacons use, if the adapter has multicast.
func (ep *endpoint) multicast(packet []byte, group netip.Addr) error {
	if ep.noMulticast != nil {
		return ep.noMulticast
	}
	return ep.send(packet, netip.AddrPortFrom(group, ep.cfg.BeaconPort))
}

// isOwnHost reports whether an address leads to this host.
func (ep *endpoint) isOwnHost(addr netip.Addr) bool {
	return addr.IsLoopback() || addr == ep.cfg.Addr || addr == ep.cfg.Advertise.Addr()
}
