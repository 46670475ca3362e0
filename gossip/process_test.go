package gossip_test

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
)

// With this variable set to an identity, the test binary is that peer.
const peerVariable = "GOSSIP_TEST_PEER"

// held is the kind of event by which a peer process says that a watch has its connection.
const held gossip.Kind = 100

func TestMain(m *testing.M) {
	id, err := strconv.ParseUint(os.Getenv(peerVariable), 10, 64)
	isPeer := err == nil
	if isPeer {
		if err := runPeer(id); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}

	// The user's own settings must not reach the tests.
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "MESHRTI_") {
			_ = os.Unsetenv(name)
		}
	}

	_ = os.Setenv("MESHRTI_CONFIG", os.DevNull)
	// The tests mostly wait, so more can run at once than there are cores.
	_ = flag.Set("test.parallel", "16")
	os.Exit(m.Run())
}

// runPeer prints its events until its input ends. Each line of that is a command, or an identity to watch.
func runPeer(id uint64) error {
	applyTestVariables()
	config, err := gossip.Settings{}.Resolve()
	if err != nil {
		return err
	}

	report := func(event gossip.Event) { _ = json.NewEncoder(os.Stdout).Encode(event) }
	data := config.Advertised(config.FirstPort)
	node, err := gossip.Start(config, id, data, nil, report)
	if err != nil {
		return err
	}

	go logProbedPeers(node)
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		isCommand := runCommand(node, lines.Bytes(), report)
		if isCommand {
			continue
		}
		watched, err := strconv.ParseUint(lines.Text(), 10, 64)
		if err != nil {
			return err
		}
		node.Watch(watched, data)
		for range waitLimit / time.Millisecond {
			time.Sleep(time.Millisecond)
			if holds(node, watched) {
				report(gossip.Event{Kind: held, ID: watched})
				break
			}
		}
	}
	return node.Close()
}

func holds(node *gossip.Node, id uint64) bool {
	for _, p := range node.Peers() {
		if p.ID == id {
			return p.Held
		}
	}
	return false
}

// process is a peer in a process of its own.
type process struct {
	*history
	cmd   *exec.Cmd
	input io.WriteCloser
}

// spawn starts a peer, by way of the launcher command if there is one.
func spawn(t testing.TB, settings gossip.Settings, launcher ...string) *process {
	t.Helper()
	p := &process{history: &history{t: t, id: rand.Uint64() | 1}}
	command := slices.Concat(launcher, []string{os.Args[0]})
	p.cmd = exec.CommandContext(t.Context(), command[0], command[1:]...)
	p.cmd.Env = append(os.Environ(),
		fmt.Sprint(peerVariable, "=", p.id),
		"MESHRTI_INTERFACE="+settings.Interface,
		"MESHRTI_DOMAIN="+settings.Domain,
		"MESHRTI_KEY="+settings.Key,
		"MESHRTI_PORTS="+settings.Ports,
		"MESHRTI_SEEDS="+strings.Join(settings.Seeds, ","),
		"MESHRTI_ADVERTISE="+settings.Advertise,
	)
	p.cmd.Stderr = p.history
	output, err := p.cmd.StdoutPipe()
	if err == nil {
		p.input, err = p.cmd.StdinPipe()
	}
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}

	go func() {
		var event gossip.Event
		decoder := json.NewDecoder(output)
		for {
			err := decoder.Decode(&event)
			if err != nil {
				return
			}
			p.add(event)
		}
	}()
	t.Cleanup(func() {
		_ = p.cmd.Wait() // It is killed.
		if t.Failed() {
			t.Logf("%d: %v\n%s", p.id, p.all(), &p.log)
		}
	})
	return p
}

func (p *process) signal(signal os.Signal) {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
}

// hold has the process watch a peer, and waits until it says anew that it has the connection.
func (p *process) hold(id uint64) {
	p.t.Helper()
	before := p.count(held, id)
	if _, err := fmt.Fprintln(p.input, id); err != nil {
		p.t.Fatal(err)
	}
	eventually(p.t, "a held connection", func() bool { return p.count(held, id) > before })
}

func TestAKilledPeerIsGoneToWatchersAndSuspectedByTheRest(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	watcher := spawn(t, settings)
	bystander := start(t, settings)
	victim := spawn(t, settings)
	watcher.hold(victim.id)
	bystander.awaitPeer("memberlist", victim.id, func(p gossip.Peer) bool { return p.Probed })
	victim.signal(os.Kill)
	watcher.await(gossip.Gone, victim.id)
	bystander.await(gossip.Suspected, victim.id)
	if bystander.has(gossip.Gone, victim.id) {
		t.Error("Gone without a watch")
	}
}
