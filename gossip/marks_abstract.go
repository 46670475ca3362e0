//go:build linux && !udpmarks

package gossip

import (
	"encoding/hex"
	"errors"
	"io"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// On Linux a mark is a socket with an abstract name, which belongs to the network namespace.
func markAddr(hash markHash, port uint16) unix.Sockaddr {
	return &unix.SockaddrUnix{Name: "@meshrti/" + hex.EncodeToString(hash[:]) + "/" + strconv.Itoa(int(port))}
}

func holdMark(hash markHash, port uint16) (io.Closer, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	mark := os.NewFile(uintptr(fd), "mark")
	err = unix.Bind(fd, markAddr(hash, port))
	if err == nil {
		return mark, nil
	}
	discard(mark)
	if errors.Is(err, unix.EADDRINUSE) {
		return nil, errMarkTaken
	}
	return nil, os.NewSyscallError("bind", err)
}

// findMark returns the first of the ports that is marked. Connecting a datagram socket sends nothing to the holder.
func findMark(hash markHash, ports []uint16) (port uint16, found bool, err error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, false, os.NewSyscallError("socket", err)
	}
	defer func() { _ = unix.Close(fd) }()
	for _, port := range ports {
		err := unix.Connect(fd, markAddr(hash, port))
		if err == nil {
			return port, true, nil
		}
		if !errors.Is(err, unix.ECONNREFUSED) {
			return 0, false, os.NewSyscallError("connect", err)
		}
	}
	return 0, false, nil
}
