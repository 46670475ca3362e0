package session

import (
	"net"
	"testing"
)

// This is tested from inside because only Linux has more than one loopback address to dial from.
func TestCrowdingHostEndsOnlyItsOwn(t *testing.T) {
	l := lobby{limit: 4}
	ended := map[byte]int{}
	enter := func(host byte, port int) {
		l.enter(&net.TCPAddr{IP: net.IPv4(192, 0, 2, host), Port: port}, func(error) { ended[host]++ })
	}
	enter(1, 1)
	for port := range 100 {
		enter(2, port)
	}
	enter(3, 1)
	if len(ended) != 1 || ended[2] != 98 {
		t.Errorf("ended by host: %v", ended)
	}
}
