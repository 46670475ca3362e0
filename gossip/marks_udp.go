//go:build unix && (!linux || udpmarks)

package gossip

import (
	"errors"
	"io"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// Here a mark is a UDP socket that is bound to a multicast address, which it never joins.
// Such an address belongs to no adapter. The build tag udpmarks lets Linux test this file.
func markAddr(hash markHash, port uint16) unix.Sockaddr {
	return sockaddr(netip.AddrPortFrom(netip.AddrFrom4([4]byte{239, hash[0], hash[1], hash[2]}), port))
}

// bindMark binds with SO_REUSEADDR, so that it conflicts neither with a peer that is only
// looking nor, on BSD, with a program that has the port on the wildcard address.
func bindMark(hash markHash, port uint16) (*os.File, error) {
	fd, err := openUDP()
	if err != nil {
		return nil, err
	}
	mark := os.NewFile(uintptr(fd), "mark")
	err = setReuse(mark, 1)
	if err == nil {
		err = unix.Bind(fd, markAddr(hash, port))
	}
	if err == nil {
		return mark, nil
	}

	discard(mark)
	if errors.Is(err, unix.EADDRINUSE) {
		return nil, errMarkTaken
	}
	return nil, os.NewSyscallError("bind", err)
}

func setReuse(mark *os.File, value int) error {
	fd := int(mark.Fd())
	return errors.Join(
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, value),
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEPORT, value),
	)
}

// holdMark turns reuse off once it is bound, which makes every later bind fail.
func holdMark(hash markHash, port uint16) (io.Closer, error) {
	mark, err := bindMark(hash, port)
	if err != nil {
		return nil, err
	}
	if err := setReuse(mark, 0); err != nil {
		discard(mark)
		return nil, err
	}
	return mark, nil
}

// findMark returns the first of the ports that is marked.
func findMark(hash markHash, ports []uint16) (port uint16, found bool, err error) {
	for _, port := range ports {
		trial, err := bindMark(hash, port)
		if errors.Is(err, errMarkTaken) {
			return port, true, nil
		}
		if err != nil {
			return 0, false, err
		}
		discard(trial)
	}
	return 0, false, nil
}
