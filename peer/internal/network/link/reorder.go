package link

import "time"

// reorderMemory is how long a reordering window outlasts the last datagram that needed it.
const reorderMemory = 5 * time.Second

// reordering is how late one sender's datagrams come after those that overtook them.
// As in RACK (RFC 8985), a datagram counts as lost only once it is later than that.
type reordering struct {
	lateness time.Duration
	// seen is when a datagram was last about that late.
	seen time.Duration
}

// observe learns from a first transmission that was overtaken.
func (r *reordering) observe(lateness, now time.Duration) {
	if now-r.seen > reorderMemory {
		r.lateness = 0
	}
	// A much smaller lateness must not keep a large window alive.
	if lateness >= r.lateness/2 {
		r.lateness = max(r.lateness, lateness)
		r.seen = now
	}
}

// reorderWindow returns how long to wait for a missing datagram from p. It is zero on a path
// that keeps order, and never above a round trip, since a repair would then be quicker.
func (p *remote) reorderWindow(now time.Duration) time.Duration {
	if now-p.reordering.seen > reorderMemory {
		return 0
	}
	return min(p.reordering.lateness*3/2, p.rtt.smoothed)
}
