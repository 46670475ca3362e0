package gossip_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/meshrti/meshrti/gossip"
)

// These variables, each set to a duration, change how a peer process runs.
const (
	// With renewalVariable, the peer renews its multicast groups that often.
	renewalVariable = "GOSSIP_TEST_RENEWAL"
	// With slowNameVariable, every name resolves to 10.9.0.1 after that long, and no server is asked.
	slowNameVariable = "GOSSIP_TEST_SLOW_NAMES"
	// With probedVariable, the peer looks that often for whom memberlist probes, and logs each change.
	probedVariable = "GOSSIP_TEST_PROBED"
)

func applyTestVariables() {
	gap, err := time.ParseDuration(os.Getenv(renewalVariable))
	if err == nil {
		gossip.SetRenewalGap(gap)
	}
	delay, err := time.ParseDuration(os.Getenv(slowNameVariable))
	if err == nil {
		net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
			client, server := net.Pipe()
			go answerSlowly(server, delay)
			return client, nil
		}}
	}
}

func answerSlowly(conn net.Conn, delay time.Duration) {
	defer func() { _ = conn.Close() }()
	buffer := make([]byte, 1024)
	size, err := io.ReadAtLeast(conn, buffer, 2)
	if err != nil {
		return
	}

	var message dnsmessage.Message
	err = message.Unpack(buffer[2:size])
	if err != nil {
		return
	}
	message.Response = true
	message.RecursionAvailable = true
	message.Answers = []dnsmessage.Resource{{
		Header: dnsmessage.ResourceHeader{Name: message.Questions[0].Name, Class: dnsmessage.ClassINET},
		Body:   &dnsmessage.AResource{A: [4]byte{10, 9, 0, 1}},
	}}
	reply, err := message.Pack()
	if err != nil {
		return
	}

	time.Sleep(delay)
	length := binary.BigEndian.AppendUint16(nil, uint16(len(reply))) // On a stream, a DNS message follows its length.
	_, _ = conn.Write(append(length, reply...))
}

func logProbedPeers(node *gossip.Node) {
	gap, err := time.ParseDuration(os.Getenv(probedVariable))
	if err != nil {
		return
	}
	logged := map[string]bool{}
	for range time.Tick(gap) {
		for _, p := range node.Peers() {
			line := fmt.Sprintf("%v probes %d at %v.", node.Addr().Addr(), p.ID, p.Gossip.Addr())
			if p.Probed && !logged[line] {
				logged[line] = true
				fmt.Fprintln(os.Stderr, line)
			}
		}
	}
}
