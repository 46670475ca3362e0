//go:build !plainsockets

package sockets

import "time"

// spinTime is how long a Park may poll before it sleeps.
const spinTime = 50 * time.Microsecond

const (
	spinScore = 4  // the score from which Park spins
	topScore  = 16 // bounds the spins wasted when traffic stops
	missCost  = 2  // so spinning goes on while two spins in three pay
	// retryEvery is how often Park spins whatever the score. On a crowded machine
	// sleeps are long although yielding would pay, and only a trial shows that.
	retryEvery = 64
)

// spinPolicy learns from recent waits whether spinning pays.
type spinPolicy struct {
	score  int
	sleeps int // since the last spin
}

func (s *spinPolicy) worthTrying() bool { return s.score >= spinScore || s.sleeps >= retryEvery }

// hit records a spin that ended in a datagram.
func (s *spinPolicy) hit() { *s = spinPolicy{score: min(max(s.score+1, spinScore), topScore)} }

// missed records a spin in vain.
func (s *spinPolicy) missed() { *s = spinPolicy{score: max(s.score-missCost, 0)} }

// slept records a wait without a spin, and whether a datagram came so soon that one would have paid.
func (s *spinPolicy) slept(briefly bool) {
	s.sleeps++
	if briefly {
		s.score++
	} else {
		s.score = max(s.score-missCost, 0)
	}
}
