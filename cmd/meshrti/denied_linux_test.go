package main

import (
	"encoding/binary"
	"log"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/meshrti/meshrti/cmd/internal/processtest"
	"github.com/meshrti/meshrti/testnet/launch"
)

// With denyVariable set, a process fares as on macOS without Local Network access.
const denyVariable = "MESHRTI_TEST_DENY_LOCAL_NETWORK"

func init() {
	if os.Getenv(denyVariable) == "" {
		return
	}
	err := failEverySend()
	if err != nil {
		log.Fatal(err)
	}
}

// failEverySend makes each sendto with an IPv4 address give EHOSTUNREACH.
func failEverySend() error {
	const (
		load    = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		ifEqual = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		give    = unix.BPF_RET | unix.BPF_K
	)
	// The size of the address is the low half of the sixth argument.
	addrSizeAt := uint32(16 + 5*8)
	isBigEndian := binary.NativeEndian.Uint16([]byte{0, 1}) == 1
	if isBigEndian {
		addrSizeAt += 4
	}
	filter := []unix.SockFilter{
		{Code: load, K: 0},
		{Code: ifEqual, K: unix.SYS_SENDTO, Jf: 3},
		{Code: load, K: addrSizeAt},
		{Code: ifEqual, K: unix.SizeofSockaddrInet4, Jf: 1},
		{Code: give, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EHOSTUNREACH)},
		{Code: give, K: unix.SECCOMP_RET_ALLOW},
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP,
		unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	return nil
}

func TestAFederateThatIsDeniedTheLocalNetworkCreatesNothingAndSaysWhy(t *testing.T) {
	t.Parallel()
	federate := processtest.Command(t, "test-federate", "a", "1", "hang")
	federate.Env = []string{denyVariable + "=1"}
	plan := processtest.Plan(federate)
	plan.Timeout = 3 * time.Second
	result, _ := launch.Run(t.Context(), plan) // It times out.
	said := string(result.Processes[0].Stdout)
	logged := string(result.Processes[0].Stderr)
	if said != "" || strings.Count(logged, "WARN cannot look for other peers") != 1 || !strings.Contains(logged, "Local Network") {
		t.Errorf("it said %q, and logged:\n%s", said, logged)
	}
}
