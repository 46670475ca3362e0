//go:build !linux || processlist

package localuser

import (
	"net/netip"
	"os"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// isOwnSocket looks for the socket with these ends among those of the host's processes.
func isOwnSocket(local, remote netip.AddrPort) (bool, error) {
	sockets, err := net.Connections("tcp")
	if err != nil {
		return false, err
	}
	for _, socket := range sockets {
		if socket.Pid != 0 && isAt(socket.Laddr, local) && isAt(socket.Raddr, remote) {
			return isOwnProcess(socket.Pid)
		}
	}
	return false, nil
}

func isAt(listed net.Addr, wanted netip.AddrPort) bool {
	addr, err := netip.ParseAddr(listed.IP)
	return err == nil && addr.Unmap() == wanted.Addr() && listed.Port == uint32(wanted.Port())
}

func isOwnProcess(pid int32) (bool, error) {
	self := process.Process{Pid: int32(os.Getpid())}
	ownUser, err := self.Username()
	if err != nil {
		return false, err
	}
	other := process.Process{Pid: pid}
	otherUser, err := other.Username()
	if err != nil {
		return false, err
	}
	return otherUser == ownUser, nil
}
