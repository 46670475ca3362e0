//go:build unix

package processes_test

import "syscall"

// resetAtEnd has this process's connections reset when it ends, as they are on Windows.
func resetAtEnd() {
	const mostFiles = 256
	for fd := range mostFiles {
		// Most descriptors are not sockets, and give an error.
		_ = syscall.SetsockoptLinger(fd, syscall.SOL_SOCKET, syscall.SO_LINGER, &syscall.Linger{Onoff: 1})
	}
}
