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

// Federate sends if index is 0. If it is 1, it receives, and reports how long the
// small updates took by the wall clock, which the two must share.
func (w Priority) Federate(ctx context.Context, index int) (figures Figures, err error) {
	module, err := omt.Read("priority.fed", []byte(priorityFOM))
	if err != nil {
		return nil, err
	}
	var attributes []peer.AttributeHandle
	var delays []time.Duration
	images := 0
	p, err := peer.Join(ctx, peer.Federation{Name: "priority", Modules: []*omt.Module{module}}, strconv.Itoa(index), peer.Config{Callbacks: peer.Callbacks{
		ReflectAttributeValues: func(r peer.Reflection) {
			if sent, isAlarm := r.Values.Get(attributes[1]); isAlarm {
				delays = append(delays, time.Since(time.Unix(0, int64(binary.BigEndian.Uint64(sent.Clone())))))
			} else {
				images++
			}
		},
	}})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	class, attributes, err := p.ObjectClass("Rig", "Image", "Alarm")
	err = cmp.Or(err, p.PublishObjectClassAttributes(class, attributes), p.SubscribeObjectClassAttributes(class, attributes),
		p.SetPolicies(peer.Policy{Class: "Rig", Attribute: "Alarm", Priority: w.On}), p.WaitForFederates(ctx, 2), p.Synchronize(ctx, "start"))
	if err != nil {
		return nil, err
	}
	start := time.Now()
	if index == 0 {
		err = w.send(ctx, p, class, attributes)
	}
	err = cmp.Or(err, p.Synchronize(ctx, "stop"))
	if err != nil || index == 0 {
		return nil, err
	}
	if len(delays) != w.Alarms {
		return nil, errors.New("some small updates never came")
	}
	slices.Sort(delays)
	return Figures{
		"delay_p50_us": float64(delays[len(delays)/2].Microseconds()), "delay_p99_us": float64(delays[len(delays)*99/100].Microseconds()),
		"bulk_mbit_per_s": float64(images) * imageSize * 8 / 1e6 / time.Since(start).Seconds(),
	}, nil
}

func (w Priority) send(ctx context.Context, p *peer.Peer, class peer.ObjectClassHandle, attributes []peer.AttributeHandle) error {
	object, err := p.RegisterObjectInstance(ctx, class, "")
	if err != nil {
		return err
	}
	update := func(ctx context.Context, attribute int, data []byte) error {
		_, err := p.UpdateAttributeValues(ctx, object, []peer.AttributeValue{{Handle: attributes[attribute], Data: data}})
		return err
	}
	flooding, stop := context.WithCancel(ctx)
	flooded := make(chan error)
	go func() {
		var err error
		for images := newPayloads(imageSize); err == nil; err = cmp.Or(err, flooding.Err()) {
			err = update(flooding, 0, images.fresh())
		}
		flooded <- err
	}()
	for i := 0; i < w.Alarms && err == nil; i++ {
		time.Sleep(alarmEvery)
		err = update(ctx, 1, binary.BigEndian.AppendUint64(nil, uint64(time.Now().UnixNano())))
	}
	stop()
	if floodErr := <-flooded; !errors.Is(floodErr, context.Canceled) {
		return errors.Join(err, floodErr)
	}
	return err
}
