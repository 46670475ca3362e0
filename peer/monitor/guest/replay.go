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
	at lbts.Time
	// name is the sender's, and number is the event's.
	name   string
	number int
	// size is how many bytes it has in the file.
	size int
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
	// now is the earliest time that a message may still be sent for.
	now lbts.Time
	// announced is the last value of now that the federation was told, and sentSince counts the bytes sent after that.
	announced lbts.Time
	sentSince int
}

// Replay joins a federation and sends what a recording holds, as one regulating federate.
// Timestamped messages arrive in the order that they had, and what a restore undid is left out.
// A file that is cut off is replayed up to the cut.
func Replay(ctx context.Context, file io.ReadSeeker, config Playback) (Summary, error) {
	return replay(ctx, peer.Connect, file, config)
}

func replay(ctx context.Context, open connector, file io.ReadSeeker, config Playback) (_ Summary, err error) {
	if config.Speed < 0 || math.IsNaN(config.Speed) || math.IsInf(config.Speed, 0) {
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

// prepare joins, starts to regulate, and waits for the other federates.
func (r *replayer) prepare(ctx context.Context) error {
	if err := r.join(ctx); err != nil {
		return err
	}
	if err := r.leaveNothingBehind(ctx); err != nil {
		return err
	}
	if err := r.regulate(ctx); err != nil {
		return err
	}
	return r.awaitOthers(ctx)
}

func (r *replayer) join(ctx context.Context) error {
	federation := peer.Federation{
		Name:     cmp.Or(r.config.Federation, r.federation),
		Modules:  r.model.Modules,
		TimeType: peer.TimeType(r.scale.String()),
	}
	join := func(as peer.Federate) (peer.FederateHandle, error) { return r.CreateAndJoin(ctx, federation, as) }
	err := r.joinAs(ctx, "replay", join)
	if !errors.Is(err, peer.ErrCouldNotCreateLogicalTimeFactory) {
		return err
	}
	// A federation with the other time type takes every time that is exact in both.
	federation.TimeType = ""
	return r.joinAs(ctx, "replay", join)
}

func (r *replayer) awaitOthers(ctx context.Context) error {
	wanted := r.config.Wait
	if r.config.Sync != "" {
		wanted = max(wanted, 1) // Alone, the replayer would pass the point at once.
	}
	for r.others() < wanted {
		if _, err := r.evoke(ctx, pollEvery); err != nil {
			return err
		}
	}

	if r.config.Sync != "" {
		if _, err := r.evoke(ctx, 0); err != nil {
			return err
		}
		r.achieveAllBut(r.config.Sync)
		return r.do(ctx, func() error { return r.Synchronize(ctx, r.config.Sync) })
	}
	if wanted > 0 {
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
	if err != nil {
		return err
	}
	if r.now > first {
		return fmt.Errorf("the federation is at time %v, and the recording starts at %v; start the replay first, with --wait",
			now, logical.Time(r.scale, first))
	}
	r.announced = r.now
	if !r.config.InLogicalTime {
		return nil
	}
	return r.do(ctx, func() error {
		_, err := r.Constrain(ctx)
		return err
	})
}

func (r *replayer) play(ctx context.Context, events *branchReader, began time.Time) error {
	var m message
	var lastPause time.Time
	for number := range r.events {
		kind, at, rest, err := events.next()
		if err != nil {
			return fmt.Errorf("the recording changed while it was replayed: %w", err)
		}

		due := began.Add(r.delay(kind, at))
		now := time.Now()
		isEarly := due.Sub(now) > time.Millisecond
		if isEarly || now.Sub(lastPause) > pollEvery {
			lastPause = now
			if err := r.pause(ctx, number, due); err != nil {
				return err
			}
		}

		switch kind {
		case eventDiscovery:
			d := readDiscovery(&rest)
			err = r.discover(ctx, d)
		case eventRestore:
			err = r.removeObjectsOfTools(ctx, number, rest)
		case eventUpdate, eventInteraction, eventRemoval:
			err = r.take(ctx, number, kind, rest, &m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// delay returns how long after the start of the replay an event is due.
func (r *replayer) delay(kind eventKind, at time.Duration) time.Duration {
	if r.config.Speed == 0 || r.first < 0 || kind == eventEnd {
		return 0
	}
	const longest = 1 << 62 // A Duration holds this much.
	return time.Duration(min(float64(at-r.first)/r.config.Speed, longest))
}

// pause reports the progress, announces the replayer's time, and runs callbacks until an event is due.
func (r *replayer) pause(ctx context.Context, event int, due time.Time) error {
	if r.config.Progress != nil {
		r.config.Progress(float64(event) / float64(r.events))
	}
	if err := r.announce(ctx); err != nil {
		return err
	}
	return r.idle(ctx, due)
}

// discover registers an object. If an earlier object has its name, the held messages
// about that one are sent first, so that its removal frees the name.
func (r *replayer) discover(ctx context.Context, d discovery) error {
	var overdue []*held
	earlier, taken := r.byName[d.name]
	if taken && earlier != d.object {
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
	readSave(&restore) // The list of tools comes after the save.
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

// take sends a message or holds it, and then sends those whose turn has come. It decodes into m, which it reuses.
func (r *replayer) take(ctx context.Context, number int, kind eventKind, rest wire.Reader, m *message) error {
	encoded := rest.Rest()
	m.decode(kind, &rest)

	inTimestampOrder := m.serial != 0
	_, objectHasTimestamps := r.latest[m.object]
	switch {
	case kind == eventRemoval && r.signs.undone[number]: // A restore undid it.
	case inTimestampOrder && r.retracted[peer.RetractionHandle{Federate: m.sender, Serial: m.serial}]: // It was retracted.
	case inTimestampOrder:
		r.hold(number, kind, encoded)
	case kind == eventRemoval && objectHasTimestamps:
		// A removal must not overtake the object's timestamped messages, here or at a receiver.
		r.hold(number, kind, encoded)
	default:
		if err := r.send(ctx, m, peer.Receive); err != nil {
			return err
		}
	}
	return r.releaseDue(ctx, number)
}

// hold queues a copy of a message. A removal that was sent in receive order gets the latest time of its object.
func (r *replayer) hold(number int, kind eventKind, encoded []byte) {
	h := &held{number: number, size: len(encoded)}
	copied := wire.Read(bytes.Clone(encoded))
	h.decode(kind, &copied)
	h.name = r.names[h.sender]
	h.last = h.serial == 0

	latest := r.latest[h.object]
	if h.last {
		h.at = max(latest, r.now)
	} else {
		h.at, _ = logical.Ordinal(h.time, r.scale, peer.ErrInvalidLogicalTime) // The outline has checked it.
	}
	h.time = logical.Time(r.scale, h.at)
	if h.object != 0 {
		r.latest[h.object] = max(latest, h.at)
	}
	r.queue.ReplaceOrInsert(h)
}

// releaseDue sends the held messages that nothing after an event can come before, and advances as far as is safe.
func (r *replayer) releaseDue(ctx context.Context, event int) error {
	floor, moreToCome := r.floorAfter(event)
	for {
		next, found := r.queue.Min()
		if !found || (moreToCome && next.at >= floor) {
			return r.advance(ctx, floor)
		}
		if err := r.advance(ctx, next.at); err != nil {
			return err
		}
		if err := r.release(ctx, next); err != nil {
			return err
		}
	}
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

// announce advances the replayer's logical time to now, which lets constrained federates go that far.
func (r *replayer) announce(ctx context.Context) error {
	if r.announced == r.now {
		return nil
	}
	r.announced = r.now
	r.sentSince = 0
	now := logical.Time(r.scale, r.now)
	err := r.do(ctx, func() error { return r.TimeAdvanceRequestAvailable(now) })
	if err != nil {
		return err
	}
	if !r.config.InLogicalTime {
		return r.awaitGrant(ctx)
	}
	// The federates that it waits for may be waiting at a synchronization point.
	for {
		briefly, cancel := context.WithTimeout(ctx, pollEvery)
		err := r.awaitGrant(briefly)
		cancel()
		if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		r.achieveAll()
	}
}

func (r *replayer) awaitGrant(ctx context.Context) error {
	return r.do(ctx, func() error {
		_, err := r.AwaitGrant(ctx)
		return err
	})
}
