package session

import "github.com/meshrti/meshrti/peer/fedpro/internal/frame"

// SkipTo makes it as if the client had taken and acknowledged frames up to n.
func (s *Session) SkipTo(n frame.Number) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.out = history{lent: s.out.lent, dropped: n, last: n, count: s.out.count + uint64(n.Since(s.out.last))}
}
