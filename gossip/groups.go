package gossip

import (
	"net"
	"net/netip"
	"time"

	"golang.org/x/net/ipv4"
)

// A switch that snoops but has no querier forgets a group about 260 s after a host's last IGMP
// report. A host reports only when the sum of its sockets' memberships changes, so leaving and
// joining again does nothing while another socket holds the group, and would lose datagrams.
//
// Every socket therefore blocks one source that never sends. The host blocks a source only while
// all of its sockets do, so any one of them changes the sum by letting it in for a moment.

// renewalGap lets three renewals in a row be lost. Only tests change it.
var renewalGap = time.Minute

// silentSource is reserved for documentation, so no host has it.
var silentSource = &net.UDPAddr{IP: net.IPv4(192, 0, 2, 255)}

// JoinGroup joins a multicast group in the way that RenewGroup needs of every socket on the host.
func JoinGroup(conn *ipv4.PacketConn, adapter net.Interface, group netip.Addr) error {
	groupAddr := &net.UDPAddr{IP: group.AsSlice()}
	err := conn.JoinGroup(&adapter, groupAddr)
	if err != nil {
		return err
	}
	if adapter.Flags&net.FlagLoopback == 0 {
		// Where sources cannot be blocked, the membership works but is not renewed.
		_ = conn.ExcludeSourceSpecificGroup(&adapter, groupAddr, silentSource)
	}
	return nil
}

// RenewGroup has the host send an IGMPv3 report for a group that JoinGroup joined. No datagram is lost meanwhile.
func RenewGroup(conn *ipv4.PacketConn, adapter net.Interface, group netip.Addr) {
	groupAddr := &net.UDPAddr{IP: group.AsSlice()}
	// These fail where sources cannot be blocked, or when the adapter has gone.
	_ = conn.IncludeSourceSpecificGroup(&adapter, groupAddr, silentSource)
	_ = conn.ExcludeSourceSpecificGroup(&adapter, groupAddr, silentSource)
}

// renewGroups renews the beacon group and the data groups.
func (n *Node) renewGroups() {
	ep := n.endpoint()
	ep.beacons.renew()
	if ep.cfg.Data != nil {
		ep.cfg.Data.RenewGroups()
	}
}

func (n *Node) keepGroups() {
	for sleep(n.ctx, renewalGap) {
		n.renewGroups()
	}
}
