package gossip

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"slices"
)

// heldName is this node's marks for one execution's name. After a move,
// the old ones stay, because a peer that is looking through the ports could otherwise miss them all.
type heldName struct {
	marks map[nameMark]io.Closer
}

type nameMark struct {
	hash markHash
	port uint16
}

func (h *heldName) release() {
	for _, mark := range h.marks {
		discard(mark)
	}
}

// HoldName marks this peer as a member of an execution of that name, until ReleaseName or its end.
// The peers of this host that share its key, domain, adapter and range of ports can see the mark.
func (n *Node) HoldName(name string) error {
	here := n.here()
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	if n.detector.names[name] != nil || n.ctx.Err() != nil {
		return nil
	}
	held := &heldName{marks: map[nameMark]io.Closer{}}
	if err := held.markAll(n.nameHashes(here, name), here); err != nil {
		held.release()
		return fmt.Errorf("gossip: marking the name %q as held: %w", name, err)
	}
	n.detector.names[name] = held
	return nil
}

// ReleaseName undoes HoldName.
func (n *Node) ReleaseName(name string) {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	if held := n.detector.names[name]; held != nil {
		held.release()
		delete(n.detector.names, name)
	}
}

// OtherHolder returns the gossip address of another peer of this host that holds the name, even a stopped one.
// If the system does not let it look, as when no file can be opened, it reports a holder with no address.
func (n *Node) OtherHolder(name string) (holder netip.AddrPort, found bool) {
	if n.ctx.Err() != nil {
		return netip.AddrPort{}, false
	}
	here := n.here()
	// The ports are tried one by one. So one pass can miss a name that goes from one peer to another while this one is stopped.
	const passes = 2
	for range passes {
		for _, hash := range n.nameHashes(here, name) {
			holder, found = n.findOtherMark(here, name, hash)
			if found {
				return holder, true
			}
		}
	}
	return netip.AddrPort{}, false
}

// findOtherMark goes through the ports once, for one of a name's hashes.
func (n *Node) findOtherMark(here location, name string, hash markHash) (holder netip.AddrPort, found bool) {
	var own []nameMark
	n.watchMu.Lock()
	if held := n.detector.names[name]; held != nil {
		own = slices.Collect(maps.Keys(held.marks))
	}
	n.watchMu.Unlock()

	// The peers in sight come first, so that one which has moved is named by its present port.
	var likely []uint16
	for _, p := range n.Peers() {
		if p.Gossip.Addr() == here.Advertise.Addr() {
			likely = append(likely, here.localPort(p.Gossip))
		}
	}
	ports := slices.Concat(likely, here.everyGossipPort())
	ports = slices.DeleteFunc(ports, func(port uint16) bool { return slices.Contains(own, nameMark{hash: hash, port: port}) })
	port, found, err := findMark(hash, ports)
	if err != nil {
		n.log.Debug("looking for the holders of a name", "error", err)
		return netip.AddrPort{}, true
	}
	if !found {
		return netip.AddrPort{}, false
	}
	return here.Advertised(port), true
}

// renewNames marks each held name again, with the adapter and port that this node has moved to.
func (n *Node) renewNames() {
	here := n.here()
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	for name, held := range n.detector.names {
		if err := held.markAll(n.nameHashes(here, name), here); err != nil {
			n.log.Debug("marking a name again", "error", err) // The old mark stays.
		}
	}
}

// nameHashes returns the hashes under which a name is marked. A setting such as a subnet may choose
// another adapter while the holder is stopped and cannot renew its marks, so that setting has one too.
func (n *Node) nameHashes(here location, name string) []markHash {
	hashes := []markHash{n.markHash("name", here.Adapter.Name, name)}
	setting := cmp.Or(here.adapterSetting, here.Adapter.Name)
	if setting != here.Adapter.Name && !here.Addr.IsLoopback() {
		hashes = append(hashes, n.markHash("name", setting, name))
	}
	return hashes
}

func (h *heldName) markAll(hashes []markHash, here location) error {
	for _, hash := range hashes {
		err := h.mark(hash, here)
		if err != nil {
			return err
		}
	}
	return nil
}

// mark uses this node's gossip port. A peer that had that port before it moved
// may still have the mark, and then any other port of the range has to do.
func (h *heldName) mark(hash markHash, here location) error {
	ports := append([]uint16{here.localPort(here.self.gossip)}, here.everyGossipPort()...)
	for _, port := range ports {
		key := nameMark{hash: hash, port: port}
		if h.marks[key] != nil {
			return nil
		}
		mark, err := holdMark(hash, port)
		if errors.Is(err, errMarkTaken) {
			continue
		}
		if err == nil {
			h.marks[key] = mark
		}
		return err
	}
	return errMarkTaken
}

// localPort undoes Advertised.
func (p location) localPort(advertised netip.AddrPort) uint16 {
	return advertised.Port() - p.Advertise.Port() + p.BeaconPort
}
