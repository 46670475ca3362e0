package gossip

import (
	"sync/atomic"
	"time"
)

const (
	// busyAfter is how long a peer has not read its datagrams when it counts as busy.
	busyAfter = 500 * time.Millisecond
	// activityGrain is how much later than that it may start to say so.
	activityGrain = 100 * time.Millisecond
)

// activity knows roughly when the peer last read its datagrams, without a clock on that path.
// The first read after a pause sets isRecent, and a timer clears it and notes the time.
type activity struct {
	isRecent atomic.Bool
	began    time.Time
	// quietSince is a time since began, after which there was no read unless isRecent is set.
	quietSince atomic.Int64
	timer      *time.Timer
}

func (a *activity) start() {
	a.began = time.Now()
	a.timer = time.AfterFunc(activityGrain, func() {
		a.quietSince.Store(int64(time.Since(a.began)))
		a.isRecent.Store(false)
	})
}

func (a *activity) isBusy() bool {
	if a.isRecent.Load() {
		return false
	}
	quietFor := time.Since(a.began) - time.Duration(a.quietSince.Load())
	return quietFor >= busyAfter
}

// NoteReceive tells the node that its peer is reading its datagrams, and so is not busy. It costs one atomic load.
func (n *Node) NoteReceive() {
	a := &n.detector.activity
	if !a.isRecent.Load() {
		a.isRecent.Store(true)
		a.timer.Reset(activityGrain)
	}
}
