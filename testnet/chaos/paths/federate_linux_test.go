// Package paths_test streams between real processes on test hosts whose paths are narrow or dead.
package paths_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// TestMain lets the test binary stand in for the federates.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "play" {
		os.Exit(m.Run())
	}
	var r role
	check(json.Unmarshal([]byte(os.Args[2]), &r))
	r.play()
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// role is what a process does. The publisher updates one object for the others.
type role struct {
	Publisher bool
	// Federates is how many to wait for.
	Federates int
	// Setup is shell commands for its host. Fault is one more, for when its first update has come.
	Setup []string
	Fault string
	// SendBuffer, if set, stands in for net.core.wmem_max, which is the whole machine's.
	SendBuffer int

	// The publisher sends Updates values of Size bytes, Pace apart. Each goes by best effort, and reliably too if Reliable.
	Updates, Size int
	Pace          time.Duration
	Reliable      bool
}

// report is what a subscriber prints once the stream has ended.
type report struct {
	Reliable, BestEffort int
	LongestGap           time.Duration
}

// onTestHost runs a command, unless this might be a real host.
func onTestHost(command string) {
	adapter := must(net.InterfaceByName("eth0"))
	if !strings.HasPrefix(adapter.HardwareAddr.String(), "02:00:0a:4d") {
		check(errors.New("not on a test host"))
	}
	shell := exec.Command("sh", "-c", "PATH=$PATH:/usr/sbin:/sbin; "+command)
	shell.Stderr = os.Stderr
	check(shell.Run())
}

// limitSendBuffers sets the send buffer of every UDP socket of this process.
func limitSendBuffers(size int) {
	const mostDescriptors = 256
	for fd := range mostDescriptors {
		protocol, err := syscall.GetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_PROTOCOL)
		if err == nil && protocol == syscall.IPPROTO_UDP {
			check(syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_SNDBUF, size))
		}
	}
}

// federate is a role at play.
type federate struct {
	*peer.Peer
	role
	thing peer.ObjectClassHandle
	// label travels reliably, and noise by best effort.
	label, noise peer.AttributeHandle

	report report
	latest time.Time
	ended  bool
}

func (r role) play() {
	for _, command := range r.Setup {
		onTestHost(command)
	}
	ctx := context.Background()
	f := &federate{role: r}
	world := peer.Federation{Name: "paths", Files: []string{"../../../peer/testdata/world.xml"}}
	f.Peer = must(peer.Join(ctx, world, "", peer.Config{Callbacks: peer.Callbacks{ReflectAttributeValues: f.reflect}}))
	if r.SendBuffer > 0 {
		limitSendBuffers(r.SendBuffer)
	}
	thing, attributes, err := f.ObjectClass("Thing", "Label", "Noise")
	check(err)
	f.thing = thing
	f.label = attributes[0]
	f.noise = attributes[1]
	if r.Publisher {
		check(f.PublishObjectClassAttributes(thing, attributes))
	} else {
		check(f.SubscribeObjectClassAttributes(thing, attributes))
	}
	check(f.WaitForFederates(ctx, r.Federates))
	check(f.Synchronize(ctx, "start"))
	if r.Publisher {
		f.publish(ctx)
	}
	for !f.ended {
		check(f.Evoke(ctx))
	}
	check(json.NewEncoder(os.Stdout).Encode(f.report))
}

// publish ends its stream with an empty value.
func (f *federate) publish(ctx context.Context) {
	object := must(f.RegisterObjectInstance(ctx, f.thing, ""))
	update := func(attribute peer.AttributeHandle, data []byte) {
		must(f.UpdateAttributeValues(ctx, object, []peer.AttributeValue{{Handle: attribute, Data: data}}))
	}
	data := make([]byte, f.Size)
	must(rand.Read(data))
	time.Sleep(time.Second) // The multicast paths have been tested by then.
	for range f.Updates {
		update(f.noise, data)
		if f.Reliable {
			update(f.label, data)
		}
		time.Sleep(f.Pace)
	}
	update(f.label, nil)
}

func (f *federate) reflect(m peer.Reflection) {
	if f.Fault != "" {
		onTestHost(f.Fault)
		f.Fault = ""
	}
	if !f.latest.IsZero() {
		f.report.LongestGap = max(f.report.LongestGap, time.Since(f.latest))
	}
	f.latest = time.Now()
	for attribute, value := range m.Values.All() {
		switch {
		case value.Len() == 0:
			f.ended = true
		case attribute == f.label:
			f.report.Reliable++
		default:
			f.report.BestEffort++
		}
	}
}
