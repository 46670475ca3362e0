package sockets

import (
	"fmt"
	"net"
	"net/netip"

	"golang.org/x/net/ipv4"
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
	if n.groups[group] != nil {
		return nil
	}
	s, err := n.socketWithRoom()
	if err == nil {
		err = s.configure(func(c *ipv4.PacketConn) error {
			return c.JoinGroup(&n.config.Interface, &net.UDPAddr{IP: group.AsSlice()})
		})
	}
	if err != nil {
		return fmt.Errorf("join %v on %s: %w", group, n.config.Interface.Name, err)
	}
	s.joined++
	n.groups[group] = s
	return nil
}

// Leave undoes Join.
func (n *Network) Leave(group netip.Addr) {
	s := n.groups[group]
	if s == nil || !n.acquire() {
		return
	}
	err := s.configure(func(c *ipv4.PacketConn) error {
		return c.LeaveGroup(&n.config.Interface, &net.UDPAddr{IP: group.AsSlice()})
	})
	n.release()
	if err != nil {
		n.warnOnce("cannot leave a multicast group", err, "group", group)
		return
	}
	s.joined--
	delete(n.groups, group)
}

func (n *Network) socketWithRoom() (*groupSocket, error) {
	for _, s := range n.groupSockets {
		if s.joined < groupsPerSocket {
			return s, nil
		}
	}
	return n.openGroupSocket()
}
