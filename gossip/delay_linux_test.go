package gossip_test

import (
	"encoding/binary"
	"errors"
	"net"
	"os"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// offloadHeader is the size of what precedes each frame, to carry checksums that are not yet made.
const offloadHeader = 10

func isAny([]byte) bool { return true }

func isMulticast(frame []byte) bool { return frame[0] == 1 }

// delay holds back the chosen frames that leave a port of the switch. It
// passes them through this process, because not every kernel has netem.
func (m machine) delay(port string, chosen func(frame []byte) bool, by time.Duration) {
	m.t.Helper()
	m.run(`ip link set %[1]s nomaster
		ip link add via%[1]s master lan up type veth peer name line%[1]s; ip link set line%[1]s up`, port)
	cable := m.tap(port)
	bridge := m.tap("line" + port)
	go relay(cable, bridge, isAny, 0)
	go relay(bridge, cable, chosen, by)
}

func relay(from, to *os.File, chosen func(frame []byte) bool, delay time.Duration) {
	buffer := make([]byte, 1<<17)
	for {
		size, err := from.Read(buffer)
		if err != nil {
			return
		}
		packet := slices.Clone(buffer[:size])
		pass := func() { _, _ = to.Write(packet) } // A network may lose frames.
		if delay > 0 && chosen(packet[offloadHeader:]) {
			time.AfterFunc(delay, pass)
		} else {
			pass()
		}
	}
}

// tap opens a packet socket on one of the machine's devices.
func (m machine) tap(device string) *os.File {
	m.t.Helper()
	var file *os.File
	result := make(chan error)
	go func() {
		runtime.LockOSThread() // The thread ends with this goroutine, and takes its namespace along.
		var err error
		file, err = m.enterAndTap(device)
		result <- err
	}()
	err := <-result
	if err != nil {
		m.t.Fatal(err)
	}
	m.t.Cleanup(func() { _ = file.Close() })
	return file
}

func (m machine) enterAndTap(device string) (*os.File, error) {
	namespace, err := os.Open("/proc/" + m.pid + "/ns/net")
	if err != nil {
		return nil, err
	}
	defer func() { _ = namespace.Close() }()
	err = unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET)
	if err != nil {
		return nil, err
	}

	adapter, err := net.InterfaceByName(device)
	if err != nil {
		return nil, err
	}
	fd, err := unix.Socket(unix.AF_PACKET, unix.SOCK_RAW|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}

	everyProtocol := binary.NativeEndian.Uint16([]byte{0, unix.ETH_P_ALL})
	err = errors.Join(
		unix.SetsockoptInt(fd, unix.SOL_PACKET, unix.PACKET_VNET_HDR, 1),
		unix.SetsockoptInt(fd, unix.SOL_PACKET, unix.PACKET_IGNORE_OUTGOING, 1),
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUFFORCE, 4<<20),
		unix.Bind(fd, &unix.SockaddrLinklayer{Protocol: everyProtocol, Ifindex: adapter.Index}))
	return os.NewFile(uintptr(fd), device), err
}
