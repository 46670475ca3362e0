package gossip

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"net/netip"
	"slices"
	"time"
)

const (
	// maxStrangers applies to each Mismatch, so that busy neighbouring domains cannot hide a wrong key.
	maxStrangers = 256
	// A stranger not heard for strangerLife may make room for another.
	strangerLife = 10 * time.Minute
	// aloneTime is how long a peer finds nobody before it says so.
	aloneTime = 5 * time.Second
)

// Mismatch is why a beacon cannot be opened.
type Mismatch uint8

// The kinds of Mismatch. Only the first that applies is seen.
const (
	OtherDomain Mismatch = iota + 1
	OtherVersion
	OtherKey
)

// Error names the mismatch and its remedy.
func (m Mismatch) Error() string {
	switch m {
	case OtherDomain:
		return "it has another domain; peers meet only if MESHRTI_DOMAIN is the same"
	case OtherVersion:
		return "it has another wire version; build every federate with the same release of meshrti"
	default:
		return "it has another key; set MESHRTI_KEY on every host to the output of `meshrti key` on one of them"
	}
}

// Stranger is a sender whose beacons cannot be opened. Nothing about it is authenticated.
type Stranger struct {
	ID        uint64
	Source    netip.AddrPort
	Mismatch  Mismatch
	LastHeard time.Time
}

// isOtherUser reports whether the stranger has another key on loopback, as each user of a host has by default.
func (s Stranger) isOtherUser() bool { return s.Mismatch == OtherKey && s.Source.Addr().IsLoopback() }

// Harmless reports whether the stranger is most likely part of another run, and not set up wrongly.
func (s Stranger) Harmless() bool { return s.Mismatch == OtherDomain || s.isOtherUser() }

// Reason says why the stranger is ignored and, after a semicolon, what to do about it.
func (s Stranger) Reason() string {
	if s.isOtherUser() {
		return "it has another key, as another user of this host would; " +
			"set MESHRTI_DOMAIN to a name of your own to keep apart, or share one MESHRTI_KEY to meet"
	}
	return s.Mismatch.Error()
}

// Strangers returns up to 256 for each kind of Mismatch, by ID.
func (n *Node) Strangers() []Stranger {
	n.mu.Lock()
	defer n.mu.Unlock()
	var all []Stranger
	for _, strangers := range n.strangers {
		all = slices.AppendSeq(all, maps.Values(strangers))
	}
	slices.SortFunc(all, func(a, b Stranger) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// noteStranger reports whether the sender is new. It logs each host's mismatch once.
func (n *Node) noteStranger(s Stranger) bool {
	n.mu.Lock()
	strangers := n.strangers[s.Mismatch]
	_, known := strangers[s.ID]
	if !known && len(strangers) == maxStrangers {
		maps.DeleteFunc(strangers, func(_ uint64, old Stranger) bool { return time.Since(old.LastHeard) > strangerLife })
	}

	isNew := !known && len(strangers) < maxStrangers
	newHost := isNew && !slices.ContainsFunc(slices.Collect(maps.Values(strangers)),
		func(old Stranger) bool { return old.Source.Addr() == s.Source.Addr() })
	if known || isNew {
		strangers[s.ID] = s
	}
	n.mu.Unlock()
	if newHost {
		level := slog.LevelWarn
		if s.Harmless() {
			level = slog.LevelDebug
		}
		n.log.Log(context.Background(), level, "ignoring a peer", "host", s.Source.Addr(), "reason", s.Reason())
	}
	return isNew
}

// warnIfAlone gives the likely causes when nobody has been found in aloneTime.
func (n *Node) warnIfAlone() {
	isRunning := sleep(n.ctx, aloneTime)
	if !isRunning || n.metAnyone.Load() || n.Blindness() != "" {
		return
	}
	cfg := n.Config()
	log := n.log.With("interface", cfg.Adapter.Name, "domain", cfg.Domain)
	strangers := n.Strangers()
	if len(strangers) > 0 {
		// The later a Mismatch is in its list, the closer the stranger is to being a peer.
		nearest := slices.MaxFunc(strangers, func(a, b Stranger) int { return cmp.Compare(a.Mismatch, b.Mismatch) })
		log = log.With("ignored", nearest.Source.Addr(), "reason", nearest.Reason())
	}

	hint := "where multicast is blocked, set MESHRTI_SEEDS; a firewall must pass the range MESHRTI_PORTS"
	if cfg.Addr.IsLoopback() {
		hint = "to reach other hosts, set MESHRTI_INTERFACE to an adapter or subnet"
	}
	log.Warn("no other peer found yet", "hint", hint)
}
