//go:build unix && !linux

package sockets

import "syscall"

func receiveBufferSize(fd uintptr) (int, error) {
	return syscall.GetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF)
}
