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

func drop(what string) string {
	return "nft 'add table ip t; add chain ip t c { type filter hook input priority 0; }; add rule ip t c " + what + " drop';"
}

// These scripts give a host a fault.
const (
	onLoopback = "export MESHRTI_INTERFACE=lo;"
	noCarrier  = "ip link add loose up type veth peer name plug; ip address add 10.78.0.1/24 dev loose; export MESHRTI_INTERFACE=loose;"
	// The peer has a private address, and what it sends leaves with the host's public one.
	behindNAT = `ip address add 172.17.0.2/32 dev eth0; export MESHRTI_INTERFACE=172.17.0.2;
		nft 'add table ip t; add chain ip t c { type nat hook postrouting priority 100; }; add rule ip t c ip saddr 172.17.0.2 snat to 10.77.0.2
		add chain ip t in { type filter hook prerouting priority -300; }; add rule ip t in ip daddr 172.17.0.2 drop';`
	// Connections to the first gossip port reach it by way of socat.
	forwarder = `socat TCP4-LISTEN:9000,fork TCP4:10.77.0.1:23501 >/dev/null 2>&1 &
		nft 'add table ip t; add chain ip t c { type nat hook prerouting priority -100; }; add rule ip t c tcp dport 23501 redirect to 9000';`
)

// Each case runs federates on namespace hosts, from 10.77.0.1 on, and then a doctor on one more.
func TestDoctorNamesEachFault(t *testing.T) {
	t.Parallel()
	const tools = "PATH=$PATH:/usr/sbin:/sbin; "
	probe := exec.Command("unshare", "--net", "sh", "-ec", tools+"ip link add probe type bridge; "+drop("udp dport 1"))
	if complaint, err := probe.CombinedOutput(); err != nil && os.Getenv("MESHRTI_TEST_REQUIRE_TOOLS") != "1" {
		t.Skipf("this system cannot make test hosts: %v: %s", err, complaint)
	}
	var cases sync.WaitGroup
	defer cases.Wait()
	for _, c := range []struct {
		name string
		// federates are their arguments. Their hosts run the script there, and the doctor's host runs before.
		federates            []string
		there, before, flags string
		want                 string
		noFault              bool
	}{
		{name: "healthy", want: "No fault found", noFault: true},
		{name: "key", before: "export MESHRTI_KEY=not-the-key-of-the-others;", want: "FAULT  A peer on 10.77.0.1 is ignored: it has another key"},
		{name: "domain", before: "export MESHRTI_DOMAIN=other;", want: "A peer on 10.77.0.1 is ignored: it has another domain"},
		{name: "adapter", before: onLoopback, want: "If this is the wrong adapter, set MESHRTI_INTERFACE=10.77.0.0/24 for eth0"},
		{name: "all adapters", before: onLoopback, flags: "--all-adapters", want: "FAULT  Wrong adapter: lo is in use, but there are peers of this domain on eth0"},
		{name: "multicast", before: drop("ip daddr 224.0.0.0/4"), flags: "10.77.0.1", want: "FAULT  Multicast is blocked from 10.77.0.1"},
		{name: "forgotten group", there: drop("ip daddr 239.255.15.16"), want: "FAULT  A newly joined group reaches 10.77.0.1 but the beacon group does not"},
		{name: "unicast", before: drop("udp dport 23002-23500"), want: "FAULT  Unicast is blocked: the peer at 10.77.0.1:"},
		{name: "mtu", before: drop("udp length gt 1300"), want: "MESHRTI_MTU=1280 on every host", noFault: true},
		{name: "closed ports", there: drop("tcp dport 23502-23999"), want: "note   A firewall at 10.77.0.1 ignores connections to closed ports", noFault: true},
		{name: "forwarder", there: forwarder, want: "note   A port forwarder or source NAT carries TCP to 10.77.0.1", noFault: true},
		{name: "no carrier", before: noCarrier, want: "FAULT  Peers here cannot look for others, and so create no federation: loose has no carrier"},
		{name: "silent seed", flags: "10.77.0.99", want: "no peer has answered on a seed (10.77.0.99)"},
		{name: "NAT", before: behindNAT, flags: "10.77.0.1", want: "behind NAT.\n       Forward the ports of MESHRTI_PORTS to it, and set advertise"},
		{name: "local network denied", before: "export " + denyVariable + "=1;", want: "Privacy & Security > Local Network"},
		{name: "time", federates: []string{"a 2 advance", "b 2 hang"}, want: `FAULT  In federation "trial", "b" holds time at 1`},
		{name: "point", federates: []string{"a 2 synchronize", "b 2 hang"}, want: `FAULT  In federation "trial", "b" has not achieved synchronization point "ready"`},
	} {
		if c.federates == nil {
			c.federates = []string{"a 1 hang"}
		}
		// The cases mostly wait, so they run together whatever the number of cores.
		cases.Go(func() {
			t.Run(c.name, func(t *testing.T) {
				_, err := exec.LookPath("socat")
				if err != nil && c.there == forwarder {
					t.Skip(err)
				}
				plan := processtest.Plan()
				joined := filepath.Join(t.TempDir(), "joined")
				for _, args := range c.federates {
					federate := processtest.Command(t, strings.Fields("test-federate "+args)...)
					federate.Args = append([]string{"sh", "-ec", tools + c.there + ` exec "$@"`, "sh"}, federate.Args...)
					federate.Background = true
					plan.Commands = append(plan.Commands, federate)
				}
				doctor := processtest.Command(t, strings.Fields("doctor "+c.flags)...)
				script := tools + `until [ -e "$0" ]; do sleep 0.1; done; ` + c.before + ` "$@" || echo "exit $?"`
				doctor.Args = append([]string{"sh", "-ec", script, joined}, doctor.Args...)
				plan.Hosts = true
				plan.Commands = append(plan.Commands, doctor)
				var began time.Time
				plan.OnLine = func(_ int, line string) {
					if line == "joined" && began.IsZero() {
						began = time.Now()
						if os.WriteFile(joined, nil, 0o600) != nil {
							t.Error("cannot start the doctor")
						}
					}
				}
				result, err := launch.Run(t.Context(), plan)
				if err != nil {
					t.Fatal(err)
				}
				t.Logf("it took %.1f s", time.Since(began).Seconds())
				said := string(result.Processes[len(c.federates)].Stdout)
				if c.name == "healthy" && (strings.Contains(said, "forwarder") || strings.Contains(said, "closed ports")) {
					t.Errorf("the doctor saw what is not there:\n%s", said)
				}
				if !strings.Contains(said, c.want) || strings.HasSuffix(said, "exit 1\n") == c.noFault {
					t.Errorf("the doctor did not say %q, but:\n%s", c.want, said)
				}
			})
		})
	}
}

// Two users of one host have two keys, and share the default domain.
func TestAnotherUserOnLoopbackIsNoFault(t *testing.T) {
	t.Parallel()
	own := processtest.Command(t, "test-federate", "a", "1", "hang")
	other := processtest.Command(t, "test-federate", "b", "1", "hang")
	own.Background, other.Background = true, true
	other.Env = []string{"MESHRTI_KEY=the key of another user"}
	result, err := launch.Run(t.Context(), processtest.Plan(own, other, processtest.Command(t, "doctor")))
	if err != nil {
		t.Fatal(err)
	}
	said := string(result.Processes[2].Stdout)
	if !strings.Contains(said, "note   A peer on 127.0.0.1 is ignored") || !strings.Contains(said, "Set MESHRTI_DOMAIN to a name of your own") {
		t.Errorf("the doctor said:\n%s", said)
	}
	for _, federate := range result.Processes[:2] {
		if strings.Contains(string(federate.Stderr), "ignoring a peer") {
			t.Errorf("a federate warned:\n%s", federate.Stderr)
		}
	}
}
