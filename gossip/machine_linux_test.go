package gossip_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
)

// machine is a network namespace with no way out but the cables that a test gives it.
type machine struct {
	t   *testing.T
	pid string
}

func newMachine(t *testing.T) machine {
	t.Helper()
	for _, tool := range []string{"ip", "nft", "nsenter", "ss", "bridge"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(err)
		}
	}

	holder := exec.CommandContext(t.Context(), "sleep", "600")
	holder.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if err := holder.Start(); err != nil {
		t.Skip("making a network namespace needs root: ", err)
	}
	t.Cleanup(func() { _ = holder.Wait() }) // It is killed.
	m := machine{t: t, pid: strconv.Itoa(holder.Process.Pid)}
	m.run("ip link set lo up")
	return m
}

func (m machine) launcher() []string { return []string{"nsenter", "--net", "--target", m.pid} }

func (m machine) run(format string, args ...any) string {
	m.t.Helper()
	command := append(m.launcher(), "sh", "-ec", fmt.Sprintf(format, args...))
	output, err := exec.CommandContext(m.t.Context(), command[0], command[1:]...).CombinedOutput()
	if err != nil {
		m.t.Fatalf("%v: %v: %s", command, err, output)
	}
	return string(output)
}

func (m machine) spawn(settings gossip.Settings) *process {
	return spawn(m.t, settings, m.launcher()...)
}

// spawnWith starts a peer with one of the test variables set.
func (m machine) spawnWith(settings gossip.Settings, variable string, value time.Duration) *process {
	launcher := append(m.launcher(), "env", fmt.Sprint(variable, "=", value))
	return spawn(m.t, settings, launcher...)
}

func (m machine) awaitNoCarrier() {
	m.t.Helper()
	eventually(m.t, "the carrier to go", func() bool { return strings.Contains(m.run("ip link show eth0"), "NO-CARRIER") })
}

// filter puts a firewall rule on one hook.
func (m machine) filter(hook, rule string) {
	m.t.Helper()
	m.run(`nft 'add table ip wall; add chain ip wall %[1]s { type filter hook %[1]s priority 0; }
		add rule ip wall %[1]s %s'`, hook, rule)
}

// newLAN returns machines at 10.9.0.1 and up on one switch, and settings for their eth0.
func newLAN(t *testing.T, count int) ([]machine, gossip.Settings) {
	t.Helper()
	_, machines, settings := newSwitchedLAN(t, count)
	return machines, settings
}

// newSwitchedLAN also returns the switch, whose bridge is lan and whose ports are port0 and up.
func newSwitchedLAN(t *testing.T, count int) (machine, []machine, gossip.Settings) {
	t.Helper()
	t.Parallel()
	hub := newMachine(t)
	hub.run("ip link add lan up type bridge")
	machines := make([]machine, count)
	for i := range machines {
		machines[i] = newMachine(t)
		hub.run("ip link add port%d master lan up type veth peer name eth0 netns %s", i, machines[i].pid)
		machines[i].run("ip address add 10.9.0.%d/24 dev eth0; ip link set eth0 up", i+1)
	}
	settings := privateSettings()
	settings.Interface = "eth0"
	return hub, machines, settings
}

// withoutMulticast makes the switch drop all multicast.
func withoutMulticast(hub machine) {
	hub.run(`nft 'add table bridge wall; add chain bridge wall forward { type filter hook forward priority 0; }
		add rule bridge wall forward ip daddr 224.0.0.0/4 drop'`)
}

// newContainer returns a machine at 172.17.0.2 behind the host's NAT. The host forwards nothing to it until forwardPorts.
func newContainer(t *testing.T, host machine) machine {
	t.Helper()
	container := newMachine(t)
	host.run(`ip link add inner up type veth peer name eth0 netns %s; ip address add 172.17.0.1/16 dev inner
		echo 1 >/proc/sys/net/ipv4/ip_forward
		nft 'add table ip nat
		add chain ip nat in { type nat hook prerouting priority -100; }
		add chain ip nat out { type nat hook postrouting priority 100; }
		add rule ip nat out oifname "eth0" masquerade'`, container.pid)
	container.run("ip address add 172.17.0.2/16 dev eth0; ip link set eth0 up; ip route add default via 172.17.0.1")
	return container
}

// forwardPorts adds a rule of destination NAT to the host of a container.
func (m machine) forwardPorts(protocols, rule string) {
	m.t.Helper()
	m.run(`nft 'add rule ip nat in iifname "eth0" meta l4proto { %s } %s'`, protocols, rule)
}

// awaitAll waits until the latest news that each of these has of each of those is of one kind.
func awaitAll(kind gossip.Kind, these, those []*process) {
	for _, a := range these {
		for _, b := range those {
			if a != b {
				eventually(a.t, kind.String(), func() bool {
					kinds := slices.DeleteFunc(a.about(b.id), func(k gossip.Kind) bool { return k == held })
					return len(kinds) > 0 && kinds[len(kinds)-1] == kind
				})
			}
		}
	}
}
