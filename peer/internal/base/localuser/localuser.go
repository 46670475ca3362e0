// Package localuser tells whether a TCP connection comes from this process's own user on this host.
// A port on loopback is open to every user, and the others need not have the key.
package localuser

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
)

// ErrOtherUser is the error of a connection that the system does not show to be this user's.
var ErrOtherUser = errors.New("the connection does not come from the user who runs this server")

// Check returns nil only if a process of this user holds the client's end of a connection that was accepted here.
func Check(server, client net.Addr) error {
	serverAddr, err := addrPortOf(server)
	if err != nil {
		return err
	}
	clientAddr, err := addrPortOf(client)
	if err != nil {
		return err
	}
	isOwn, err := isOwnSocket(clientAddr, serverAddr)
	if err != nil {
		return fmt.Errorf("cannot tell which user the connection comes from: %w", err)
	}
	if !isOwn {
		return ErrOtherUser
	}
	return nil
}

func addrPortOf(addr net.Addr) (netip.AddrPort, error) {
	tcp, isTCP := addr.(*net.TCPAddr)
	if !isTCP {
		return netip.AddrPort{}, fmt.Errorf("%v is not a TCP address, so its user is not known", addr)
	}
	addrPort := tcp.AddrPort()
	return netip.AddrPortFrom(addrPort.Addr().Unmap(), addrPort.Port()), nil
}
