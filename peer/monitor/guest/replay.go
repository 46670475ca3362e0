package guest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/google/btree"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/logical"
)

// Playback says how to replay.
type Playback struct {
	Settings peer.Settings
	// Federation defaults to the recorded one. It is created unless it exists.
	Federation string
	// Speed multiplies the recorded pace. At zero there is no pace.
	Speed float64
	// InLogicalTime makes the replayer constrained too, so that it keeps step with those that regulate.
	InLogicalTime bool
	// Wait is how many other federates must have joined before the start. They then have a second to subscribe.
	Wait int
	// Sync, unless empty, is a synchronization point to meet at before the start, in place of that second.
	Sync string
	// Progress, if set, hears now and then what share of the recording is done.
	Progress func(share float64)
}

// held is a message that waits until nothing later in the file can come before it.
type held struct {
	message
	at     lbts.Time
	name   string
	number int
	size   int
	// last puts a removal behind the updates of its time.
	last bool
}

// before is the order in which constrained federates got the messages.
func (a *held) before(b *held) bool {
	if a.at == b.at && a.last != b.last {
		return b.last
	}
	return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.name, b.name), cmp.Compare(a.number, b.number)) < 0
}

type replayer struct {
	*stage
	*outline
	config Playback
	queue  *btree.BTreeG[*held]
	// latest has, for each object, the greatest timestamp of a message about it.
	latest map[peer.ObjectInstanceHandle]lbts.Time
	// Nothing more comes before now. The federation knows that of announced, and has been sent so many bytes since.
	now, announced lbts.Time
	sentSince      int
}

// Replay joins a federation and sends what a recording holds, as one regulating federate.
// Timestamped messages arrive in the order that they had, and what a restore undid is left out. A file that is cut off is replayed up to the cut.
func Replay(ctx context.Context, file io.ReadSeeker, config Playback) (Summary, error) {
	return replay(ctx, peer.Connect, file, config)
}

func replay(ctx context.Context, open connector, file io.ReadSeeker, config Playback) (_ Summary, err error) {
	if !(config.Speed >= 0) || math.IsInf(config.Speed, 0) {
		return Summary{}, fmt.Errorf("the speed is %v, and must be a number from 0 up", config.Speed)
	}
	r := &replayer{config: config, queue: btree.NewG(16, (*held).before), latest: map[peer.ObjectInstanceHandle]lbts.Time{}}
	r.outline, err = readOutline(file)
	if err != nil {
		return Summary{}, err
	}
	events, err := r.branch.open(file)
	if err != nil {
		return Summary{}, err
	}
	g, err := connect(open, config.Settings, peer.Callbacks{})
	if err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, g.Close()) }()
	r.stage = newStage(g, r.model, r.objectNames)
	if err := r.prepare(ctx); err != nil {
		return Summary{}, err
	}
	began := time.Now()
	err = r.play(ctx, events, began)
	r.summary.Seconds = time.Since(began).Seconds()
	r.summary.Cut = !r.whole
	r.summary.Mixed = r.signs.found(r.model)
	return r.summary, err
}

func (r *replayer) prepare(ctx context.Context) error {
	federation := peer.Federation{Name: cmp.Or(r.config.Federation, r.federation), Modules: r.model.Modules, TimeType: peer.TimeType(r.scale.String())}
	join := func(as peer.Federate) (peer.FederateHandle, error) { return r.CreateAndJoin(ctx, federation, as) }
	err := r.joinAs(ctx, "replay", join)
	if errors.Is(err, peer.ErrCouldNotCreateLogicalTimeFactory) {
		// A federation with the other time type takes every time that is exact in both.
		federation.TimeType = ""
		err = r.joinAs(ctx, "replay", join)
	}
	if err != nil {
		return err
	}
	err = cmp.Or(r.leaveNothingBehind(ctx), r.regulate(ctx))
	if err != nil {
		return err
	}
	if r.config.Sync != "" { // alone, it would pass the point at once
		r.config.Wait = max(r.config.Wait, 1)
	}
	for r.others() < r.config.Wait {
		if _, err := r.evoke(ctx, pollEvery); err != nil {
			return err
		}
	}
	if r.config.Sync != "" {
		_, err := r.evoke(ctx, 0)
		r.achieve(r.config.Sync)
		return cmp.Or(err, r.do(ctx, func() error { return r.Synchronize(ctx, r.config.Sync) }))
	}
	if r.config.Wait > 0 {
		return r.idle(ctx, time.Now().Add(time.Second))
	}
	return nil
}

func (r *replayer) regulate(ctx context.Context) error {
	first, timed := r.floorAfter(0)
	if !timed {
		return nil
	}
	now, err := r.regulateAtOnce(ctx)
	if err != nil {
		return err
	}
	r.now, err = logical.Ordinal(now, r.scale, peer.ErrInvalidLogicalTime)
	if err == nil && r.now > first {
		err = fmt.Errorf("the federation is at time %v, and the recording starts at %v; start the replay first, with --wait", now, logical.Time(r.scale, first))
	}
	r.announced = r.now
	if err == nil && r.config.InLogicalTime {
		err = r.do(ctx, func() error {
			_, err := r.Constrain(ctx)
			return err
		})
	}
	return err
}

func (r *replayer) play(ctx context.Context, events *branchReader, began time.Time) error {
	var m message
	var answered time.Time
	for number := range r.events {
		kind, at, rest, err := events.next()
		if err != nil {
			return fmt.Errorf("the recording changed while it was replayed: %w", err)
		}
		due := began
		if r.config.Speed > 0 && r.first >= 0 && kind != eventEnd {
			due = began.Add(time.Duration(min(float64(at-r.first)/r.config.Speed, 1<<62)))
		}
		if now := time.Now(); due.Sub(now) > time.Millisecond || now.Sub(answered) > pollEvery {
			answered = now
			if r.config.Progress != nil {
				r.config.Progress(float64(number) / float64(r.events))
			}
			err = r.announce(ctx)
			if err == nil {
				err = r.idle(ctx, due)
			}
		}
		switch {
		case err != nil:
		case kind == eventDiscovery:
			err = r.discover(ctx, readDiscovery(&rest))
		case kind == eventRestore:
			err = r.removeObjectsOfTools(ctx, number, rest)
		case kind == eventUpdate || kind == eventInteraction || kind == eventRemoval:
			err = r.take(ctx, number, kind, rest, &m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// discover registers an object. An earlier one of its name cannot wait for its turn to be removed.
func (r *replayer) discover(ctx context.Context, d discovery) error {
	var overdue []*held
	if earlier, taken := r.byName[d.name]; taken && earlier != d.object {
		r.queue.Ascend(func(h *held) bool {
			if h.object == earlier {
				overdue = append(overdue, h)
			}
			return true
		})
	}
	for _, h := range overdue {
		if err := r.release(ctx, h); err != nil {
			return err
		}
	}
	return r.register(ctx, d)
}

// removeObjectsOfTools removes the objects that went in a restore, with the tools that had registered them.
func (r *replayer) removeObjectsOfTools(ctx context.Context, number int, restore wire.Reader) error {
	readSave(&restore)
	tools := wire.List[peer.FederateHandle](&restore)
	for _, object := range slices.Sorted(maps.Keys(r.objects)) {
		if !slices.Contains(tools, object.Registrant()) {
			continue
		}
		var removal writer
		writeFields(&removal, object, 0, &peer.Message{}, peer.AttributeValues{})
		err := r.take(ctx, number, eventRemoval, wire.Read(removal.B), new(message))
		if err != nil {
			return err
		}
	}
	return nil
}

// release sends a held message.
func (r *replayer) release(ctx context.Context, h *held) error {
	r.queue.Delete(h)
	if h.kind == eventRemoval {
		delete(r.latest, h.object)
	}
	r.sentSince += h.size
	return r.send(ctx, &h.message, peer.TimeStamp)
}

// take sends a message or holds it, and then sends those whose turn has come.
func (r *replayer) take(ctx context.Context, number int, kind eventKind, rest wire.Reader, m *message) error {
	copied := rest
	m.decode(kind, &rest)
	at, stamped := r.latest[m.object]
	switch {
	case kind == eventRemoval && r.signs.undone[number]:
	case m.serial != 0 && r.retracted[peer.RetractionHandle{Federate: m.sender, Serial: m.serial}]:
	case m.serial != 0 || kind == eventRemoval && stamped:
		// A removal must not overtake the object's timestamped messages, here or at a receiver.
		h := &held{at: max(at, r.now), name: r.names[m.sender], number: number, size: len(copied.Rest()), last: m.serial == 0}
		copied = wire.Read(bytes.Clone(copied.Rest()))
		h.decode(kind, &copied)
		if !h.last {
			h.at, _ = logical.Ordinal(m.time, r.scale, peer.ErrInvalidLogicalTime) // the outline has checked it
		}
		h.time = logical.Time(r.scale, h.at)
		if m.object != 0 {
			r.latest[m.object] = max(at, h.at)
		}
		r.queue.ReplaceOrInsert(h)
	default:
		if err := r.send(ctx, m, peer.Receive); err != nil {
			return err
		}
	}
	floor, more := r.floorAfter(number)
	for h, waiting := r.queue.Min(); waiting && (!more || h.at < floor); h, waiting = r.queue.Min() {
		if err := r.advance(ctx, h.at); err != nil {
			return err
		}
		if err := r.release(ctx, h); err != nil {
			return err
		}
	}
	if h, waiting := r.queue.Min(); waiting {
		floor = min(floor, h.at)
	}
	return r.advance(ctx, floor)
}

// advance notes that nothing more comes before t. An announcement ends a batch, so a
// replay that keeps step with nobody saves them up until it idles or has sent enough.
func (r *replayer) advance(ctx context.Context, t lbts.Time) error {
	const enough = 32 << 10
	r.now = max(r.now, t)
	if r.config.InLogicalTime || r.sentSince >= enough {
		return r.announce(ctx)
	}
	return nil
}

func (r *replayer) announce(ctx context.Context) error {
	if r.announced == r.now {
		return nil
	}
	r.announced = r.now
	r.sentSince = 0
	if err := r.do(ctx, func() error { return r.TimeAdvanceRequestAvailable(logical.Time(r.scale, r.now)) }); err != nil {
		return err
	}
	if !r.config.InLogicalTime {
		return r.awaitGrant(ctx)
	}
	// Those that it waits for may be waiting at a synchronization point.
	for {
		briefly, cancel := context.WithTimeout(ctx, pollEvery)
		err := r.awaitGrant(briefly)
		cancel()
		if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		r.achieve("")
	}
}

func (r *replayer) awaitGrant(ctx context.Context) error {
	return r.do(ctx, func() error {
		_, err := r.AwaitGrant(ctx)
		return err
	})
}
