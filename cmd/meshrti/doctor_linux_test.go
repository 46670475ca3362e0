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

// Each case runs federates on namespace hosts, from 10.77.0.1 on, and then a doctor on one more.
func TestDoctorNamesEachFault(t *testing.T) {
	t.Parallel()
	const tools = "PATH=$PATH:/usr/sbin:/sbin; "
	probe := exec.Command("unshare", "--net", "sh", "-ec", tools+"ip link add probe type bridge; "+drop("udp dport 1"))
	if complaint, err := probe.CombinedOutput(); err != nil && os.Getenv("MESHRTI_TEST_REQUIRE_TOOLS") != "1" {
		t.Skipf("this system cannot make test hosts: %v: %s", err, complaint)
	}
	idle := []string{"a 1 hang"}
	var cases sync.WaitGroup
	defer cases.Wait()
	for _, c := range []struct {
		name          string
		federates     []string
		before, flags string
		want          string
	}{
		{"healthy", idle, "", "", "No fault found"},
		{"key", idle, "export MESHRTI_KEY=not-the-key-of-the-others;", "", "FAULT  A peer on 10.77.0.1 is ignored: it has another key"},
		{"domain", idle, "export MESHRTI_DOMAIN=other;", "", "A peer on 10.77.0.1 is ignored: it has another domain"},
		{"adapter", idle, "export MESHRTI_INTERFACE=lo;", "", "If this is the wrong adapter, set MESHRTI_INTERFACE=10.77.0.0/24 for eth0"},
		{"all adapters", idle, "export MESHRTI_INTERFACE=lo;", "--all-adapters", "FAULT  Wrong adapter: lo is in use, but there are peers of this domain on eth0"},
		{"multicast", idle, drop("ip daddr 224.0.0.0/4"), "10.77.0.1", "FAULT  Multicast is blocked from 10.77.0.1"},
		{"unicast", idle, drop("udp dport 23002-23500"), "", "FAULT  Unicast is blocked: the peer at 10.77.0.1:"},
		{"mtu", idle, drop("udp length gt 1300"), "", "Set MESHRTI_MTU=1280"},
		{"time", []string{"a 2 advance", "b 2 hang"}, "", "", `FAULT  In federation "trial", "b" holds time at 1`},
		{"point", []string{"a 2 synchronize", "b 2 hang"}, "", "", `FAULT  In federation "trial", "b" has not achieved synchronization point "ready"`},
	} {
		// The cases mostly wait, so they run together whatever the number of cores.
		cases.Go(func() {
			t.Run(c.name, func(t *testing.T) {
				plan, joined := processtest.Plan(), filepath.Join(t.TempDir(), "joined")
				for _, args := range c.federates {
					federate := processtest.Command(t, strings.Fields("test-federate "+args)...)
					federate.Background = true
					plan.Commands = append(plan.Commands, federate)
				}
				doctor := processtest.Command(t, strings.Fields("doctor "+c.flags)...)
				script := tools + `until [ -e "$0" ]; do sleep 0.1; done; ` + c.before + ` "$@" || echo "exit $?"`
				doctor.Args = append([]string{"sh", "-ec", script, joined}, doctor.Args...)
				plan.Hosts, plan.Commands = true, append(plan.Commands, doctor)
				var began time.Time
				plan.OnLine = func(_ int, line string) {
					if line == "joined" && began.IsZero() {
						if began = time.Now(); os.WriteFile(joined, nil, 0o600) != nil {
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
				if !strings.Contains(said, c.want) || strings.HasSuffix(said, "exit 1\n") == (c.name == "healthy") {
					t.Errorf("the doctor did not say %q, but:\n%s", c.want, said)
				}
			})
		})
	}
}
