package gossip

import (
	"net"
	"net/netip"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

const (
	errRefused         = windows.WSAECONNREFUSED
	errHostUnreachable = windows.WSAEHOSTUNREACH
)

// confine adds nothing here to binding a socket to the adapter's address.
func confine(net.Interface) func(network, address string, raw syscall.RawConn) error { return nil }

// listenShared leaves it to package net, which binds the wildcard address for a group's and shares the port.
func listenShared(_ Config, group netip.AddrPort) (*net.UDPConn, error) {
	conn, err := net.ListenPacket("udp4", group.String())
	if err != nil {
		return nil, err
	}
	return conn.(*net.UDPConn), nil
}

func sendNow(conn *net.UDPConn, packet []byte, to netip.AddrPort) error {
	_, err := conn.WriteToUDPAddrPort(packet, to)
	return err
}

// readInBatches lets packets queue. Here a socket wakes nobody while it is not read.
func (in *inbox) readInBatches() {
	in.drain()
	time.Sleep(batchDelay)
}
