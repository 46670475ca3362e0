package sockets

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
)

// Move puts the network on an adapter and one of its addresses, with all the groups that it has
// joined, and returns its unicast port there. After an error it can be called again.
func (n *Network) Move(adapter net.Interface, addr netip.Addr) (port uint16, err error) {
	// A Parker holds inUse while it sleeps, so it must be woken and kept from sleeping again.
	n.moving.Store(true)
	n.WakeListeners()
	n.inUse.Lock()
	defer n.inUse.Unlock()
	n.moving.Store(false)
	if n.closed.Load() {
		return 0, net.ErrClosed
	}

	old := n.config.Interface
	if adapter.Index != old.Index || addr != n.addr.Addr() {
		err = n.moveUnicast(adapter, addr)
		if err != nil {
			return 0, err
		}
	}
	n.config.Interface = adapter
	n.config.Addr = addr
	n.adapterName.Store(&adapter.Name)
	err = n.moveGroups(old)
	return n.addr.Port(), err
}

func (n *Network) moveUnicast(adapter net.Interface, addr netip.Addr) error {
	conn, err := n.bindUnicast(adapter, addr)
	if err != nil {
		return err
	}
	port := boundPort(conn)
	err = n.replace(n.unicast, conn)
	if err != nil {
		return err
	}
	n.addr = netip.AddrPortFrom(addr, port)
	return nil
}

// moveGroups keeps the group sockets, which are bound to no adapter, and changes their memberships.
func (n *Network) moveGroups(old net.Interface) (failure error) {
	for group, s := range n.groups {
		// The membership may have gone with the adapter.
		_ = s.leave(old, group)
		err := s.join(n.config.Interface, group)
		if err != nil {
			failure = errors.Join(failure, fmt.Errorf("join %v on %s: %w", group, n.config.Interface.Name, err))
		}
	}
	return failure
}
