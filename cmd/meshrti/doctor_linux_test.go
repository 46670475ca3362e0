package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/cmd/internal/processtest"
	"github.com/meshrti/meshrti/testnet/launch"
)

// drop returns a script that makes a host drop the incoming packets that match an nftables expression.
func drop(what string) string {
	return "nft 'add table ip t; add chain ip t c { type filter hook input priority 0; }; add rule ip t c " + what + " drop';"
}

// These scripts give a host a fault.
const (
	onLoopback = "export MESHRTI_INTERFACE=lo;"
	noCarrier  = `ip link add loose up type veth peer name plug; ip address add 10.78.0.1/24 dev loose
		export MESHRTI_INTERFACE=loose;`
	// The peer has a private address, and what it sends leaves with the host's public one.
	behindNAT = `ip address add 172.17.0.2/32 dev eth0; export MESHRTI_INTERFACE=172.17.0.2;
		nft 'add table ip t; add chain ip t c { type nat hook postrouting priority 100; }
		add rule ip t c ip saddr 172.17.0.2 snat to 10.77.0.2
		add chain ip t in { type filter hook prerouting priority -300; }; add rule ip t in ip daddr 172.17.0.2 drop';`
	// Connections to the first gossip port reach it by way of socat.
	forwarder = `socat TCP4-LISTEN:9000,fork TCP4:10.77.0.1:23501 >/dev/null 2>&1 &
		nft 'add table ip t; add chain ip t c { type nat hook prerouting priority -100; }
		add rule ip t c tcp dport 23501 redirect to 9000';`
)

// doctorCase runs federates on namespace hosts, from 10.77.0.1 on, and then a doctor on one more.
type doctorCase struct {
	name string
	// federates holds the arguments of each test-federate. The default is one that hangs.
	federates []string
	// These scripts prepare the federates' hosts and the doctor's.
	federateScript, doctorScript string
	flags                        string
	want                         string
	noFault                      bool
}

var doctorCases = []doctorCase{
	{name: "healthy", want: "No fault found", noFault: true},
	{
		name:         "key",
		doctorScript: "export MESHRTI_KEY=not-the-key-of-the-others;",
		want:         "FAULT  A peer on 10.77.0.1 is ignored: it has another key",
	},
	{
		name:         "domain",
		doctorScript: "export MESHRTI_DOMAIN=other;",
		want:         "A peer on 10.77.0.1 is ignored: it has another domain",
	},
	{
		name:         "adapter",
		doctorScript: onLoopback,
		want:         "If this is the wrong adapter, set MESHRTI_INTERFACE=10.77.0.0/24 for eth0",
	},
	{
		name:         "all adapters",
		doctorScript: onLoopback,
		flags:        "--all-adapters",
		want:         "FAULT  Wrong adapter: lo is in use, but there are peers of this domain on eth0",
	},
	{
		name:         "multicast",
		doctorScript: drop("ip daddr 224.0.0.0/4"),
		flags:        "10.77.0.1",
		want:         "FAULT  Multicast is blocked from 10.77.0.1",
	},
	{
		name:           "forgotten group",
		federateScript: drop("ip daddr 239.255.15.16"),
		want:           "FAULT  A newly joined group reaches 10.77.0.1 but the beacon group does not",
	},
	{
		name:         "unicast",
		doctorScript: drop("udp dport 23002-23500"),
		want:         "FAULT  Unicast is blocked: the peer at 10.77.0.1:",
	},
	{name: "mtu", doctorScript: drop("udp length gt 1300"), want: "MESHRTI_MTU=1280 on every host", noFault: true},
	{
		name:           "closed ports",
		federateScript: drop("tcp dport 23502-23999"),
		want:           "note   A firewall at 10.77.0.1 ignores connections to closed ports",
		noFault:        true,
	},
	{
		name:           "forwarder",
		federateScript: forwarder,
		want:           "note   A port forwarder or source NAT carries TCP to 10.77.0.1",
		noFault:        true,
	},
	{
		name:         "no carrier",
		doctorScript: noCarrier,
		want:         "FAULT  Peers here cannot look for others, and so create no federation: loose has no carrier",
	},
	{name: "silent seed", flags: "10.77.0.99", want: "no peer has answered on a seed (10.77.0.99)"},
	{
		name:         "NAT",
		doctorScript: behindNAT,
		flags:        "10.77.0.1",
		want:         "behind NAT.\n       Forward the ports of MESHRTI_PORTS to it, and set advertise",
	},
	{
		name:         "local network denied",
		doctorScript: "export " + denyVariable + "=1;",
		want:         "Privacy & Security > Local Network",
	},
	{
		name:      "time",
		federates: []string{"a 2 advance", "b 2 hang"},
		want:      `FAULT  In federation "trial", "b" holds time at 1`,
	},
	{
		name:      "point",
		federates: []string{"a 2 synchronize", "b 2 hang"},
		want:      `FAULT  In federation "trial", "b" has not achieved synchronization point "ready"`,
	},
}

// A doctor has only a few seconds to see a fault, so no other test runs beside these many processes.
func TestDoctorNamesEachFault(t *testing.T) {
	probe := exec.Command("unshare", "--net", "sh", "-ec", systemTools+"ip link add probe type bridge; "+drop("udp dport 1"))
	complaint, err := probe.CombinedOutput()
	if err != nil && os.Getenv("MESHRTI_TEST_REQUIRE_TOOLS") != "1" {
		t.Skipf("this system cannot make test hosts: %v: %s", err, complaint)
	}
	// The cases mostly wait, so they run together whatever the number of cores.
	var cases sync.WaitGroup
	for _, c := range doctorCases {
		cases.Go(func() { t.Run(c.name, c.check) })
	}
	cases.Wait()
}

func (c doctorCase) check(t *testing.T) {
	_, err := exec.LookPath("socat")
	if err != nil && c.federateScript == forwarder {
		t.Skip(err)
	}
	said := c.runDoctor(t)
	if c.name == "healthy" && (strings.Contains(said, "forwarder") || strings.Contains(said, "closed ports")) {
		t.Errorf("the doctor saw what is not there:\n%s", said)
	}
	foundFault := strings.HasSuffix(said, "exit 1\n")
	if !strings.Contains(said, c.want) || foundFault == c.noFault {
		t.Errorf("the doctor did not say %q, but:\n%s", c.want, said)
	}
}

// runDoctor returns what the doctor prints, followed by its exit code if that is not 0.
func (c doctorCase) runDoctor(t *testing.T) string {
	if c.federates == nil {
		c.federates = []string{"a 1 hang"}
	}
	plan := processtest.Plan()
	plan.Hosts = true
	for _, args := range c.federates {
		federate := processtest.Command(t, strings.Fields("test-federate "+args)...)
		federate.Args = append([]string{"sh", "-ec", systemTools + c.federateScript + ` exec "$@"`, "sh"}, federate.Args...)
		federate.Background = true
		plan.Commands = append(plan.Commands, federate)
	}

	// The doctor waits for a file, which is made once a federate has joined.
	joined := filepath.Join(t.TempDir(), "joined")
	doctor := processtest.Command(t, strings.Fields("doctor "+c.flags)...)
	script := systemTools + `until [ -e "$0" ]; do sleep 0.1; done; ` + c.doctorScript + ` "$@" || echo "exit $?"`
	doctor.Args = append([]string{"sh", "-ec", script, joined}, doctor.Args...)
	plan.Commands = append(plan.Commands, doctor)
	var began time.Time
	plan.OnLine = func(_ int, line string) {
		if line != "joined" || !began.IsZero() {
			return
		}
		began = time.Now()
		if err := os.WriteFile(joined, nil, 0o600); err != nil {
			t.Error("cannot start the doctor:", err)
		}
	}

	result, err := launch.Run(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("it took %.1f s", time.Since(began).Seconds())
	return string(result.Processes[len(c.federates)].Stdout)
}

// Two users of one host have two keys, and share the default domain.
func TestAnotherUserOnLoopbackIsNoFault(t *testing.T) {
	t.Parallel()
	own := processtest.Command(t, "test-federate", "a", "1", "hang")
	other := processtest.Command(t, "test-federate", "b", "1", "hang")
	own.Background = true
	other.Background = true
	other.Env = []string{"MESHRTI_KEY=the key of another user"}
	result, err := launch.Run(t.Context(), processtest.Plan(own, other, processtest.Command(t, "doctor")))
	if err != nil {
		t.Fatal(err)
	}
	said := string(result.Processes[2].Stdout)
	noted := strings.Contains(said, "note   A peer on 127.0.0.1 is ignored")
	advised := strings.Contains(said, "Set MESHRTI_DOMAIN to a name of your own")
	if !noted || !advised {
		t.Errorf("the doctor said:\n%s", said)
	}
	for _, federate := range result.Processes[:2] {
		if strings.Contains(string(federate.Stderr), "ignoring a peer") {
			t.Errorf("a federate warned:\n%s", federate.Stderr)
		}
	}
}
