package gossip

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
)

// A mark is a name in the kernel that one process holds. It leaves no file, can be seen while
// its holder is stopped, and vanishes with it. No adapter, address or firewall bears on it.
// It is made of a markHash and a port number, and each system has its own holdMark and findMark.
type markHash [16]byte

var errMarkTaken = errors.New("another process holds the mark")

type markState uint8

const (
	markUnknown markState = iota
	markPresent
	markAbsent
)

// markHash is known only to the peers that share this one's key and domain.
func (n *Node) markHash(words ...string) markHash {
	mac := hmac.New(sha256.New, n.detector.secret[:])
	_, _ = fmt.Fprintf(mac, "meshrti gossip mark %q %q", n.detector.domain, words) // This never fails.
	return markHash(mac.Sum(nil))
}

// identityMark is what a peer holds from its start to its end.
func (n *Node) identityMark(id uint64) markHash { return n.markHash("identity", fmt.Sprint(id)) }

// lookForMark looks for a peer on this host, and remembers if it is there.
func (n *Node) lookForMark(id uint64) markState {
	_, found, err := findMark(n.identityMark(id), []uint16{n.here().BeaconPort})
	if err != nil {
		return markUnknown
	}
	if !found {
		return markAbsent
	}
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	n.recordOf(id).onThisHost = true
	return markPresent
}

// wasSeenOnThisHost says whether a missing mark proves a peer's end. To have this host's address is not
// enough, even on loopback: a forwarder may lead from there to a container, and another host may have had it before.
func (n *Node) wasSeenOnThisHost(id uint64) bool {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	return n.recordOf(id).onThisHost
}

// hasLostItsMark reports whether a mark that was once seen has vanished, which proves the peer's end.
func (n *Node) hasLostItsMark(id uint64) bool {
	return n.wasSeenOnThisHost(id) && n.lookForMark(id) == markAbsent
}
