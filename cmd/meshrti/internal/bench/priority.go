package bench

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

const priorityFOM = `(FED (objects (class Rig (attribute Image reliable receive) (attribute Alarm reliable receive))))`

const (
	imageSize  = 2 << 20
	alarmEvery = 3 * time.Millisecond
)

// Priority is a workload in which small updates compete with large ones that fill the link.
type Priority struct {
	Alarms int
	// On gives the small updates priority.
	On bool
}

// priorityFederate is the sender or the receiver of a Priority workload.
type priorityFederate struct {
	*peer.Peer
	class        peer.ObjectClassHandle
	image, alarm peer.AttributeHandle
	object       peer.ObjectInstanceHandle

	// The receiver notes the delay of each alarm, and counts the images.
	delays []time.Duration
	images int
}

// Federate sends if index is 0. If it is 1, it receives, and reports how long the
// small updates took by the wall clock, which the two must share.
func (w Priority) Federate(ctx context.Context, index int) (figures Figures, err error) {
	module, err := omt.Read("priority.fed", []byte(priorityFOM))
	if err != nil {
		return nil, err
	}
	f := &priorityFederate{}
	federation := peer.Federation{Name: "priority", Modules: []*omt.Module{module}}
	config := peer.Config{Callbacks: peer.Callbacks{ReflectAttributeValues: f.reflect}}
	f.Peer, err = peer.Join(ctx, federation, strconv.Itoa(index), config)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if err := f.prepare(ctx, w); err != nil {
		return nil, err
	}

	if index == 0 {
		sendErr := f.send(ctx, w.Alarms)
		stopErr := f.Synchronize(ctx, "stop")
		return nil, cmp.Or(sendErr, stopErr)
	}
	return f.receive(ctx, w.Alarms)
}

func (f *priorityFederate) prepare(ctx context.Context, w Priority) error {
	class, attributes, err := f.ObjectClass("Rig", "Image", "Alarm")
	if err != nil {
		return err
	}
	f.class = class
	f.image = attributes[0]
	f.alarm = attributes[1]
	err = cmp.Or(
		f.PublishObjectClassAttributes(class, attributes),
		f.SubscribeObjectClassAttributes(class, attributes),
		f.SetPolicies(peer.Policy{Class: "Rig", Attribute: "Alarm", Priority: w.On}))
	if err != nil {
		return err
	}
	if err := f.WaitForFederates(ctx, 2); err != nil {
		return err
	}
	return f.Synchronize(ctx, "start")
}

// reflect counts an image, or times an alarm, whose value is the time at which it was sent.
func (f *priorityFederate) reflect(r peer.Reflection) {
	value, isAlarm := r.Values.Get(f.alarm)
	if !isAlarm {
		f.images++
		return
	}
	nanoseconds := binary.BigEndian.Uint64(value.Clone())
	sent := time.Unix(0, int64(nanoseconds))
	f.delays = append(f.delays, time.Since(sent))
}

// receive runs callbacks until the sender has finished.
func (f *priorityFederate) receive(ctx context.Context, alarms int) (Figures, error) {
	start := time.Now()
	if err := f.Synchronize(ctx, "stop"); err != nil {
		return nil, err
	}
	if len(f.delays) != alarms {
		return nil, errors.New("some small updates never came")
	}
	slices.Sort(f.delays)
	return Figures{
		"delay_p50_us":    float64(f.delays[alarms/2].Microseconds()),
		"delay_p99_us":    float64(f.delays[alarms*99/100].Microseconds()),
		"bulk_mbit_per_s": float64(f.images) * imageSize * 8 / 1e6 / time.Since(start).Seconds(),
	}, nil
}

// send sends the alarms, while a second goroutine floods the link with images.
func (f *priorityFederate) send(ctx context.Context, alarms int) (err error) {
	f.object, err = f.RegisterObjectInstance(ctx, f.class, "")
	if err != nil {
		return err
	}
	flooding, stop := context.WithCancel(ctx)
	flooded := make(chan error)
	go func() { flooded <- f.sendImages(flooding) }()
	err = f.sendAlarms(ctx, alarms)
	stop()
	floodErr := <-flooded
	if !errors.Is(floodErr, context.Canceled) {
		return errors.Join(err, floodErr)
	}
	return err
}

// sendImages sends as fast as it can until ctx ends.
func (f *priorityFederate) sendImages(ctx context.Context) error {
	images := newPayloads(imageSize)
	for {
		if err := f.update(ctx, f.image, images.fresh()); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

func (f *priorityFederate) sendAlarms(ctx context.Context, count int) error {
	for range count {
		time.Sleep(alarmEvery)
		now := binary.BigEndian.AppendUint64(nil, uint64(time.Now().UnixNano()))
		if err := f.update(ctx, f.alarm, now); err != nil {
			return err
		}
	}
	return nil
}

func (f *priorityFederate) update(ctx context.Context, attribute peer.AttributeHandle, data []byte) error {
	_, err := f.UpdateAttributeValues(ctx, f.object, []peer.AttributeValue{{Handle: attribute, Data: data}})
	return err
}
