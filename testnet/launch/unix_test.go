//go:build unix

package launch_test

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/meshrti/meshrti/testnet/launch"
)

func TestStoppingAsksFirst(t *testing.T) {
	t.Parallel()
	polite := []string{"catch", "print ready\n", "await", "print bye\n"}
	g := startReady(t.Context(), t, launch.Plan{Commands: commands{
		role("paused", polite...),
		role("wrapped", append([]string{"wrap"}, polite...)...),
		role("stubborn", "catch", "print ready\n", "hang"),
	}})
	must(g.Apply(launch.Fault{Kind: launch.Pause, Who: []string{"paused"}}))
	r, err := g.Stop()
	expect(t, "error", err, nil)
	expect(t, "paused", r.Processes[0].LastLines, []string{"ready", "bye"})
	expect(t, "wrapped", r.Processes[1].LastLines, []string{"ready", "bye"})
	expect(t, "stubborn", r.Processes[2].Status, "signal: killed")
}

func TestOverlappingPauses(t *testing.T) {
	t.Parallel()
	input, feed, err := os.Pipe()
	must(err)
	reader := role("", "print ready\n", "read")
	reader.Stdin = input
	g := startReady(t.Context(), t, launch.Plan{Commands: commands{reader}})
	began := time.Now()
	for _, length := range []time.Duration{500 * time.Millisecond, time.Millisecond} {
		_ = g.Apply(launch.Fault{Kind: launch.Pause, Who: []string{"0"}, For: length})
	}
	must(feed.Close())
	must(input.Close())
	if _, err := g.Wait(); err != nil || time.Since(began) < 500*time.Millisecond {
		t.Errorf("ended after %v: %v", time.Since(began), err)
	}
}

func TestNothingOutlivesAKilledLauncher(t *testing.T) {
	t.Parallel()
	// Writing to the pipe fails once nobody holds its other end, which a grandchild inherits.
	input, feed, err := os.Pipe()
	must(err)
	args := role("", "launch", "wrap", "print ready\n", "hang").Args
	launcher := exec.Command(args[0], args[1:]...)
	launcher.Stdin = input
	stdout, err := launcher.StdoutPipe()
	must(err)
	must(launcher.Start())
	must(input.Close())
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	expect(t, "output", line, "[0] ready\n")
	must(launcher.Process.Kill())
	_ = launcher.Wait()
	must(feed.SetWriteDeadline(time.Now().Add(30 * time.Second)))
	if _, err := feed.Write(make([]byte, 4<<20)); !errors.Is(err, syscall.EPIPE) {
		t.Errorf("a process is still running: %v", err)
	}
	must(feed.Close())
}
