package sockets

import (
	"fmt"
	"net"
	"net/netip"
	"slices"

	"golang.org/x/net/ipv4"

	"github.com/meshrti/meshrti/gossip"
)

// groupsPerSocket is Linux's default for net.ipv4.igmp_max_memberships.
const groupsPerSocket = 20

// groupSocket receives multicast. It stays open when its last group is left, for
// later joins, so a Parker never polls a socket that has gone.
type groupSocket struct {
	*socket
	joined int
}

// Join starts listening to group. Joining it again changes nothing.
func (n *Network) Join(group netip.Addr) error {
	if !n.acquire() {
		return nil
	}
	defer n.release()
	if !group.Is4() || !group.IsMulticast() {
		return fmt.Errorf("cannot join %v: not an IPv4 multicast group", group)
	}

	err := n.join(group)
	if err != nil {
		return fmt.Errorf("join %v on %s: %w", group, n.config.Interface.Name, err)
	}
	return nil
}

func (n *Network) join(group netip.Addr) error {
	n.groupsMu.Lock()
	defer n.groupsMu.Unlock()
	if n.groups[group] != nil {
		return nil
	}
	s, err := n.socketWithRoom()
	if err != nil {
		return err
	}
	err = s.join(n.config.Interface, group)
	// An adapter that is unplugged cannot join, but Move joins the group when there is an adapter again.
	if err != nil && n.hasAdapter() {
		return err
	}
	s.joined++
	n.groups[group] = s
	return nil
}

func (s *groupSocket) join(adapter net.Interface, group netip.Addr) error {
	return s.configure(func(c *ipv4.PacketConn) error { return gossip.JoinGroup(c, adapter, group) })
}

func (s *groupSocket) leave(adapter net.Interface, group netip.Addr) error {
	return s.configure(func(c *ipv4.PacketConn) error { return c.LeaveGroup(&adapter, &net.UDPAddr{IP: group.AsSlice()}) })
}

// hasAdapter reports false only if the adapter is known to have gone.
func (n *Network) hasAdapter() bool {
	adapters, err := net.Interfaces()
	return err != nil || slices.ContainsFunc(adapters, func(a net.Interface) bool { return a.Index == n.config.Interface.Index })
}

// Leave undoes Join.
func (n *Network) Leave(group netip.Addr) {
	if !n.acquire() {
		return
	}
	err := n.leave(group)
	n.release()
	if err != nil {
		n.warnOnce("cannot leave a multicast group", err, "group", group)
	}
}

func (n *Network) leave(group netip.Addr) error {
	n.groupsMu.Lock()
	defer n.groupsMu.Unlock()
	s := n.groups[group]
	if s == nil {
		return nil
	}
	err := s.leave(n.config.Interface, group)
	if err != nil && n.hasAdapter() {
		return err
	}
	s.joined--
	delete(n.groups, group)
	return nil
}

// RenewGroups reminds the switches of every group that is joined.
func (n *Network) RenewGroups() {
	if !n.acquire() {
		return
	}
	defer n.release()
	n.groupsMu.Lock()
	defer n.groupsMu.Unlock()
	for _, s := range n.groupSockets {
		// This fails only when files run out, and the next renewal makes up for it.
		_ = s.configure(func(c *ipv4.PacketConn) error {
			for group, holder := range n.groups {
				if holder == s {
					gossip.RenewGroup(c, n.config.Interface, group)
				}
			}
			return nil
		})
	}
}

func (n *Network) socketWithRoom() (*groupSocket, error) {
	for _, s := range n.groupSockets {
		if s.joined < groupsPerSocket {
			return s, nil
		}
	}
	return n.openGroupSocket()
}
