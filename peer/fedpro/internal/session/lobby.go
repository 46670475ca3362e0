package session

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync"
)

var errCrowdedOut = errors.New("too many clients have yet to connect, and this one had waited longest")

// stranger is a connection that has not been admitted.
type stranger struct {
	host string
	end  context.CancelCauseFunc
}

// lobby bounds the strangers. It never turns a newcomer away, since silent connections could then lock
// everyone out. It ends the oldest stranger of the host that has most instead.
type lobby struct {
	limit int

	mu sync.Mutex
	// waiting has the oldest stranger first.
	waiting []*stranger
}

func (l *lobby) enter(from net.Addr, end context.CancelCauseFunc) *stranger {
	host, _, _ := net.SplitHostPort(from.String()) // Addresses without a port count as one host.
	newcomer := &stranger{host: host, end: end}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = append(l.waiting, newcomer)
	if len(l.waiting) > l.limit {
		l.crowdOut()
	}
	return newcomer
}

// crowdOut ends the oldest stranger of the host that has most.
func (l *lobby) crowdOut() {
	counts := map[string]int{}
	most := 0
	for _, s := range l.waiting {
		counts[s.host]++
		most = max(most, counts[s.host])
	}
	i := slices.IndexFunc(l.waiting, func(s *stranger) bool { return counts[s.host] == most })
	l.waiting[i].end(errCrowdedOut)
	l.waiting = slices.Delete(l.waiting, i, i+1)
}

// leave makes s safe from being crowded out. It may be repeated.
func (l *lobby) leave(s *stranger) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = slices.DeleteFunc(l.waiting, func(other *stranger) bool { return other == s })
}
