package gossip

import (
	"context"
	"maps"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	lookupTimeout = 10 * time.Second
	// A result is shared for lookupLife, and a failure for failedLookupLife.
	lookupLife       = 5 * time.Second
	failedLookupLife = time.Second
)

// lookup is one question to the resolver, which all the nodes of the process share.
type lookup struct {
	done  chan struct{}
	hosts []netip.Addr // set before done is closed
	// expires is zero until the lookup is done. The lock of lookups guards it.
	expires time.Time
}

var lookups = struct {
	sync.Mutex
	byName map[string]*lookup
}{byName: map[string]*lookup{}}

// resolve returns the IPv4 addresses of a host, or none if its name does not resolve or ctx ends.
func resolve(ctx context.Context, name string) []netip.Addr {
	addr, err := netip.ParseAddr(name)
	if err == nil {
		return []netip.Addr{addr}
	}
	l := sharedLookup(name)
	select {
	case <-l.done:
		return l.hosts
	case <-ctx.Done():
		return nil
	}
}

func sharedLookup(name string) *lookup {
	lookups.Lock()
	defer lookups.Unlock()
	maps.DeleteFunc(lookups.byName, func(_ string, l *lookup) bool {
		return !l.expires.IsZero() && time.Now().After(l.expires)
	})
	l := lookups.byName[name]
	if l == nil {
		l = &lookup{done: make(chan struct{})}
		lookups.byName[name] = l
		go l.run(name)
	}
	return l
}

func (l *lookup) run(name string) {
	defer close(l.done)
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	hosts, err := net.DefaultResolver.LookupNetIP(ctx, "ip4", name)
	for _, host := range hosts {
		l.hosts = append(l.hosts, host.Unmap())
	}
	life := lookupLife
	if err != nil {
		life = failedLookupLife
	}
	lookups.Lock()
	defer lookups.Unlock()
	l.expires = time.Now().Add(life)
}
