package gossip

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// adapterChanges returns a function that waits until the adapters may have changed, or ctx ends.
func adapterChanges(ctx context.Context) (await func()) {
	poll := func() { sleep(ctx, adapterPoll) }
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.NETLINK_ROUTE)
	if err != nil {
		return poll
	}

	file := os.NewFile(uintptr(fd), "netlink")
	context.AfterFunc(ctx, func() { discard(file) })
	raw, err := file.SyscallConn()
	if err != nil {
		return poll
	}

	err = control(raw, func(fd int) error {
		const changes = unix.RTMGRP_LINK | unix.RTMGRP_IPV4_IFADDR
		return unix.Bind(fd, &unix.SockaddrNetlink{Family: unix.AF_NETLINK, Groups: changes})
	})
	if err != nil {
		return poll
	}

	return func() {
		err := raw.Read(discardMessages)
		if err != nil {
			poll()
		}
	}
}

// discardMessages empties a netlink socket and reports whether it held anything.
// What the messages say does not matter, because the adapters are then listed afresh.
func discardMessages(fd uintptr) (heard bool) {
	var start [1]byte
	for {
		_, err := unix.Read(int(fd), start[:])
		if errors.Is(err, unix.EAGAIN) {
			return heard
		}
		if err != nil {
			return true // The socket has overflowed.
		}
		heard = true
	}
}
