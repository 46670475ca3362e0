package system_test

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/network/system"
)

// The benchmarks start this test binary as the other peers, with their number in this variable.
const peersVariable = "SYSTEM_BENCH_PEERS"

var benchGroup = netip.MustParseAddr("239.200.1.1")

func TestMain(m *testing.M) {
	peers, err := strconv.Atoi(os.Getenv(peersVariable))
	if err != nil {
		os.Exit(m.Run())
	}
	if err := follow(peers); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// stepper multicasts 64 bytes per step and counts those of its domain's other peers.
type stepper struct {
	host.Host
	parker  host.Parker
	message []byte
	heard   int
	handle  func([]byte) // It is the method count, bound once to save an allocation.
}

func newStepper(h host.Host) (*stepper, error) {
	s := &stepper{Host: h, parker: h.NewParker(), message: make([]byte, 64)}
	binary.BigEndian.PutUint64(s.message, uint64(h.Info().ID))
	copy(s.message[8:], h.Info().Domain)
	s.handle = s.count
	return s, h.Join(benchGroup)
}

func (s *stepper) send() { s.Multicast(benchGroup, s.message, len(s.message)) }

func (s *stepper) count(datagram []byte) {
	if len(datagram) == len(s.message) && slices.Equal(datagram[8:], s.message[8:]) {
		s.heard++
	}
}

// take waits for that many more datagrams, and reports whether they came.
func (s *stepper) take(count int) bool {
	deadline := s.Now() + waitLimit
	for s.heard < count {
		_, hadEvent := s.NextEvent()
		if !hadEvent {
			s.parker.Park(context.Background(), deadline, true)
		}
		if s.Now() >= deadline {
			return false
		}
		s.Receive(s.handle)
	}
	s.heard -= count
	return true
}

// follow answers each datagram if it is one of two peers, and otherwise keeps step with all.
func follow(peers int) error {
	settings := private()
	settings.Domain = os.Getenv("MESHRTI_DOMAIN")
	h, _, err := system.Open(settings, nil)
	if err != nil {
		return err
	}
	s, err := newStepper(h)
	if err != nil {
		return err
	}
	fmt.Println("ready")

	// The leader's first datagram starts the run. Among more than two peers, it also belongs to the first step.
	running := s.take(1)
	if peers > 2 {
		s.heard++
	}
	for running {
		s.send()
		running = s.take(peers - 1)
	}
	return nil
}

func lead(b *testing.B, peers int) {
	settings := private()
	s, err := newStepper(open(b, settings).Host)
	if err != nil {
		b.Fatal(err)
	}
	for range peers - 1 {
		cmd := exec.CommandContext(b.Context(), os.Args[0])
		cmd.Env = append(os.Environ(), peersVariable+"="+strconv.Itoa(peers), "MESHRTI_DOMAIN="+settings.Domain)
		cmd.Stderr = os.Stderr
		out, err := cmd.StdoutPipe()
		if err != nil {
			b.Fatal(err)
		}
		if err := cmd.Start(); err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = cmd.Wait() }) // The end of the benchmark kills it.
		if !bufio.NewScanner(out).Scan() {
			b.Fatal("a peer did not start")
		}
	}
	times := make([]time.Duration, 0, 1<<20)
	b.ReportAllocs()
	for b.Loop() {
		start := s.Now()
		s.send()
		complete := s.take(peers - 1)
		if !complete {
			b.Fatal("a datagram was lost")
		}
		times = append(times, s.Now()-start)
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "median-ns")
}

// BenchmarkRoundTrip sends 64 bytes to another process and back.
func BenchmarkRoundTrip(b *testing.B) { lead(b, 2) }

// BenchmarkLockstep has every process hear from every other at each step.
func BenchmarkLockstep(b *testing.B) {
	for _, peers := range []int{8, 32} {
		b.Run(strconv.Itoa(peers), func(b *testing.B) { lead(b, peers) })
	}
}
