package system_test

import (
	"net/netip"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// inOwnNetwork reports whether the test is in a network namespace of its own. If not, it first runs the test again in one.
func inOwnNetwork(t *testing.T) bool {
	t.Helper()
	const marker = "SYSTEM_TEST_OWN_NETWORK"
	if os.Getenv(marker) != "" {
		return true
	}
	for _, tool := range []string{"ip", "nft"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), marker+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	output, err := cmd.CombinedOutput()
	if cmd.Process == nil {
		t.Skip("making a network namespace needs root: ", err)
	}
	if err != nil {
		t.Errorf("%v: %s", err, output)
	}
	return false
}

func shell(t *testing.T, script string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "sh", "-ec", script).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

func TestDataKeepsToTheNamedAdapterWhateverTheRoutes(t *testing.T) {
	t.Parallel()
	if !inOwnNetwork(t) {
		return
	}
	shell(t, `ip link set lo up
		ip link add lan0 up mtu 9000 type veth peer name lan1; ip link set lan1 up; ip address add 10.9.0.1/24 dev lan0
		ip link add vpn0 up type veth peer name vpn1; ip link set vpn1 up; ip address add 10.8.0.1/24 dev vpn0
		ip route add 224.0.0.0/4 dev vpn0; ip route add 10.9.0.2/32 dev vpn0
		nft 'add table ip count; add chain ip count out { type filter hook output priority 0; }
		add rule ip count out oifname "vpn0" counter
		add rule ip count out oifname "lan0" ip daddr { 10.9.0.2, 239.201.0.1 } meta l4proto udp counter'`)
	settings := private()
	settings.Interface = "lan0"
	meetTalkAndPart(t, settings)

	a := open(t, settings)
	if size := a.Info().DatagramSize; size != 1472 {
		t.Errorf("datagram size %d", size)
	}
	a.Send(netip.MustParseAddrPort("10.9.0.2:24002"), a.datagram("unicast"), 100)
	a.Multicast(netip.MustParseAddr("239.201.0.1"), a.datagram("multicast"), 100)
	counts := shell(t, "nft list ruleset")
	if !strings.Contains(counts, `"vpn0" counter packets 0 `) || !strings.Contains(counts, "packets 2 ") {
		t.Error(counts)
	}
}
