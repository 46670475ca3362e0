package waiting

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
)

// ErrDeadline means that a wait reached its deadline.
var ErrDeadline = errors.New("the wait reached its deadline")

// Peer is the work that a Loop drives. Its methods are called with the lock held.
type Peer interface {
	// Poll takes in the datagrams and events that the host has, and runs the timers that are due.
	Poll(now time.Duration)
	// Reconcile finishes the work that calls and datagrams have begun. It reports whether a parked caller may care.
	Reconcile() (progressed bool)
	// Flush sends the open batches.
	Flush()
	// Deadline returns when the next timer is due.
	Deadline() time.Duration
	// QueuedBytes returns the size of the callbacks that have yet to run.
	QueuedBytes() int
	// Explain adds to the error of a wait whom it was for.
	Explain(cause error) error
}

// Host is the part of a host.Host that a Loop uses.
type Host interface {
	Now() time.Duration
	Go(task func())
	Yield()
	NewParker() host.Parker
}

// Loop is the event loop of one peer. Its mutex guards the whole peer, and must be held to call any other method but Start.
type Loop struct {
	sync.Mutex

	host   Host
	peer   Peer
	closed bool
	// pumpedAt is the time of the latest pump.
	pumpedAt time.Duration

	// parked holds the listener and the followers. A Parker lasts as long as the host, so the spare ones are used again.
	parked, spare []host.Parker
	// listener is nil if no caller listens. Otherwise it wakes by itself at listenerDue.
	listener    host.Parker
	listenerDue time.Duration
	// mustYield says that other goroutines may be waiting for this one's processor, which a listener does not give up.
	mustYield bool

	background background
	flushing   flushing
	crowding   crowding
}

// New returns a Loop that calls peer only once it has been started.
func New(h Host, peer Peer) *Loop {
	l := &Loop{host: h, peer: peer, pumpedAt: h.Now()}
	l.background.parker = h.NewParker()
	return l
}

// Start starts the background task.
func (l *Loop) Start() { l.host.Go(l.runBackground) }

// Close ends every wait, and the background task. Closing the host then wakes those that are parked.
func (l *Loop) Close() { l.closed = true }

// Closed reports whether Close was called.
func (l *Loop) Closed() bool { return l.closed }

// PumpedAt returns the time of the latest pump, which is cheaper than reading the clock.
func (l *Loop) PumpedAt() time.Duration { return l.pumpedAt }

// Go starts a task that runs without the lock.
func (l *Loop) Go(task func()) {
	l.YieldBeforeListening()
	l.host.Go(task)
}

// YieldBeforeListening lets the goroutines that this one has started or woken run before it polls the sockets.
func (l *Loop) YieldBeforeListening() { l.mustYield = true }

// HasParkedCallers reports whether there is a listener or a follower.
func (l *Loop) HasParkedCallers() bool { return len(l.parked) > 0 }

// WakeCallers has the listener and the followers look again at what they wait for.
func (l *Loop) WakeCallers() {
	for _, parker := range l.parked {
		parker.Wake()
	}
}

// Await returns nil once done holds. It calls done with the lock held, and gives up the lock while it is parked.
// It fails with ErrDeadline, with the explained error of ctx, or with hla.ErrNotConnected once the Loop is closed.
func (l *Loop) Await(ctx context.Context, deadline time.Duration, done func() bool) error {
	defer l.NoteCall()

	progressed := l.peer.Reconcile()
	if progressed {
		l.WakeCallers()
	}

	// Even a caller whose deadline has passed parks once, so that it reads the sockets.
	now := time.Duration(-1)
	var cancelled error
	for !done() {
		switch {
		case l.closed:
			return hla.ErrNotConnected
		case cancelled != nil:
			return l.peer.Explain(cancelled)
		case now >= deadline:
			return ErrDeadline
		}

		l.peer.Flush()
		l.flushing.mode = flushAtOnce
		if l.listener == nil {
			now, cancelled = l.listen(ctx, deadline)
		} else {
			now, cancelled = l.follow(ctx, deadline)
		}
	}
	return nil
}

// Sleep waits for a while, and fails as Await does if it is interrupted.
func (l *Loop) Sleep(ctx context.Context, duration time.Duration) error {
	never := func() bool { return false }
	err := l.Await(ctx, l.host.Now()+duration, never)
	if errors.Is(err, ErrDeadline) {
		return nil
	}
	return err
}

// listen parks the caller as the listener, and then pumps. It returns the time and the error of ctx.
func (l *Loop) listen(ctx context.Context, deadline time.Duration) (now time.Duration, cancelled error) {
	parker := l.addParked()
	flushDue := l.armFlushTimer()
	l.listener = parker
	l.listenerDue = min(deadline, l.peer.Deadline(), flushDue)
	if l.background.state == listening {
		l.NoteCall() // The caller takes over the sockets.
	}

	cancelled = l.park(ctx, parker, l.listenerDue, onSockets)

	l.removeParked(parker)
	l.listener = nil
	l.pumpAsCaller()
	return l.pumpedAt, cancelled
}

// follow parks the caller as a follower. It returns the time and the error of ctx.
func (l *Loop) follow(ctx context.Context, deadline time.Duration) (now time.Duration, cancelled error) {
	parker := l.addParked()
	cancelled = l.park(ctx, parker, deadline, offSockets)
	l.removeParked(parker)
	return l.host.Now(), cancelled
}

func (l *Loop) addParked() host.Parker {
	parker := l.takeParker()
	l.parked = append(l.parked, parker)
	return parker
}

func (l *Loop) removeParked(parker host.Parker) {
	i := slices.Index(l.parked, parker)
	l.parked = slices.Delete(l.parked, i, i+1)
	l.spare = append(l.spare, parker)
}

func (l *Loop) takeParker() host.Parker {
	last := len(l.spare) - 1
	if last < 0 {
		return l.host.NewParker()
	}
	parker := l.spare[last]
	l.spare = l.spare[:last]
	return parker
}

// These say whether a datagram or an event ends a park.
const (
	onSockets  = true
	offSockets = false
)

// park gives up the lock until the parker wakes. It returns the error of ctx, which it asks for without the lock.
func (l *Loop) park(ctx context.Context, parker host.Parker, deadline time.Duration, listens bool) (cancelled error) {
	yields := listens && l.mustYield
	l.mustYield = false

	l.Unlock()
	defer l.Lock()
	if yields {
		l.host.Yield()
	}
	parker.Park(ctx, deadline, listens)
	return ctx.Err()
}

// PumpIfOverdue lets a caller that streams, and so never waits, do the work of the background task's ticks.
func (l *Loop) PumpIfOverdue() {
	if l.listener == nil && l.host.Now()-l.pumpedAt >= tick/2 {
		l.pumpAsCaller()
	}
}

func (l *Loop) pumpAsCaller() {
	l.pump()
	l.background.callerPumpedAt.Store(int64(l.pumpedAt))
}

// pump reads the sockets, runs the timers and sends what came of both.
func (l *Loop) pump() {
	if l.closed {
		return
	}
	l.pumpedAt = l.host.Now()
	l.background.thisTick.pumped = true

	l.peer.Poll(l.pumpedAt)
	l.peer.Reconcile()
	l.peer.Flush()
	l.WakeCallers()
}
