package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/cmd/internal/processtest"
	"github.com/meshrti/meshrti/testnet/launch"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:    "test-stepper FEDERATION NAME COUNT",
		Hidden: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			err := stepForever(cmd.Context(), args[0], args[1], args[2])
			return untilInterrupted(cmd, err)
		},
	})
}

// stepForever advances time and prints each step, until that fails.
func stepForever(ctx context.Context, federation, name, count string) error {
	f, err := joinRegulating(ctx, federation, name, count)
	if err != nil {
		return err
	}
	for step := 1; ; step++ {
		if err := f.Advance(ctx, step); err != nil {
			return err
		}
		fmt.Println(name, "stepped to", step)
		time.Sleep(20 * time.Millisecond)
	}
}

// transcript holds what the processes of a plan have printed.
type transcript struct {
	t    *testing.T
	mu   sync.Mutex
	text strings.Builder
}

func (r *transcript) Write(text []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(text)
}

func (r *transcript) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}

// await waits until the words have been printed count more times.
func (r *transcript) await(words string, count int) {
	r.t.Helper()
	r.awaitInAll(words, strings.Count(r.String(), words)+count)
}

// awaitInAll waits until the words have been printed count times since the start.
func (r *transcript) awaitInAll(words string, count int) {
	r.t.Helper()
	began := time.Now()
	for strings.Count(r.String(), words) < count {
		if time.Since(began) > 30*time.Second {
			said := r.String()
			r.t.Fatalf("nobody said %q:\n%s", words, said[max(0, len(said)-4000):])
		}
		time.Sleep(20 * time.Millisecond)
	}
}

const systemTools = "PATH=$PATH:/usr/sbin:/sbin; "

func needTestHosts(t *testing.T) {
	complaint, err := exec.Command("unshare", "--net", "sh", "-ec", systemTools+"ip link add probe type bridge").CombinedOutput()
	if err != nil && os.Getenv("MESHRTI_TEST_REQUIRE_TOOLS") != "1" {
		t.Skipf("this system cannot make test hosts: %v: %s", err, complaint)
	}
}

// shellHost runs a script in which "$0" is the tool, and `after NAME` waits until the test releases that name.
func shellHost(t *testing.T, folder, script string) launch.Command {
	const prelude = systemTools + `after() { until [ -e $1 ]; do sleep 0.1; done; }; export MESHRTI_INTERFACE=10.77.0.0/24; `
	command := processtest.Command(t)
	command.Args = []string{"sh", "-ec", prelude + script + "; wait", command.Args[0]}
	command.Dir = folder
	return command
}

func release(t *testing.T, folder, name string) {
	err := os.WriteFile(filepath.Join(folder, name), nil, 0o600)
	if err != nil {
		t.Fatal(err)
	}
}

// The second host runs a federate, a proxy and top. Its network changes, and then a new federation starts on the first.
func TestAFederationAndItsToolsCarryOnWhenTheNetworkChanges(t *testing.T) {
	t.Parallel()
	needTestHosts(t)
	for name, change := range map[string]string{
		"new address": "ip address flush dev eth0; ip address add 10.77.0.9/24 dev eth0",
		"down and up": "ip link set eth0 down; sleep 1; ip link set eth0 up",
		// The address goes to an adapter with another index, on the same cable.
		"replugged": `ip address flush dev eth0; ip link add eth1 up type bridge; ip link set eth0 master eth1
			ip address add 10.77.0.2/24 dev eth1`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			said := &transcript{t: t}
			plan := processtest.Plan(
				shellHost(t, folder, `"$0" test-stepper first a 2 & after second; "$0" test-stepper second c 1`),
				shellHost(t, folder, `"$0" test-stepper first b 2 & "$0" top --every 200ms -f second &
					mkdir services; "$0" proxy --services services --database tenants.db --federation second &
					after change; `+change))
			plan.Hosts = true
			plan.Stdout = said
			plan.Stderr = said
			group, err := launch.Start(t.Context(), plan)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _, _ = group.Stop() }()

			said.await("b stepped", 25)
			release(t, folder, "change")
			said.awaitInAll("this peer has followed it", 2)
			said.await("b stepped", 25)
			release(t, folder, "second")
			said.awaitInAll("offering to be the proxy federation=second", 1)
			said.awaitInAll(`Federation "second": 2 joined`, 1)
			said.await("a stepped", 5)
		})
	}
}
