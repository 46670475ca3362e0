package bench

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"time"

	"github.com/meshrti/meshrti/cmd/meshrti/internal/plane"
	"github.com/meshrti/meshrti/peer"
)

const (
	// DDMPeers is the number of federates in the ddm workload.
	DDMPeers = 8
	// MinObjects gives each of them one subscription region.
	MinObjects = DDMPeers * objectsPerArea

	objectsPerArea = 100
	// A region moves once in period steps.
	period        = 10
	wantReceivers = 2.0
	stateSize     = 64
)

// DDM is a workload of entities and subscription areas that move. Both are dealt to the federates in turn.
type DDM struct {
	Objects, Steps int
	// Regions is false to send the same updates to everyone.
	Regions bool
}

// DDMReport is what one federate measured. Traffic is counted during the steps only.
type DDMReport struct {
	SetupSeconds, Seconds          float64
	Sent, Reflected, BytesReceived uint64
	// HeapBytes is what is live after the last step, and SystemBytes all that the Go runtime has mapped.
	HeapBytes, SystemBytes uint64
}

// areaSide shrinks as areas multiply, so that an update keeps about wantReceivers receivers.
func (d DDM) areaSide() uint64 {
	covered := -math.Log(1 - wantReceivers/(DDMPeers-1))
	return uint64(plane.Side * math.Sqrt(covered*MinObjects/float64(d.Objects)))
}

// moves reports whether an entity or an area moves in a step.
func moves(id, step int) bool { return (id/DDMPeers+step)%period == 0 }

// wander gives a square's place at a step: within reach of its home, and new whenever it moves.
func wander(id, step int, side, reach uint64) plane.Square {
	home := plane.Mix(side, uint64(id))
	offset := plane.Mix(home, uint64((id/DDMPeers+step)/period))
	room := plane.Side - side - reach
	return plane.Square{X: home%room + offset%reach, Y: (home>>32)%room + (offset>>32)%reach, Side: side}
}

// tally sums up a set of deliveries, in any order.
type tally struct{ count, sum uint64 }

func (t *tally) add(id uint64, time int64) {
	t.count++
	t.sum += plane.Mix(id, uint64(time))
}

type ddmFederate struct {
	DDM
	*plane.Federate
	index    int
	side     uint64
	areas    []peer.RegionHandle
	entities []plane.Entity
	payloads payloads
	got      tally
	// state is the memory for a copy of a reflected value.
	state []byte
}

func (f *ddmFederate) area(id, step int) plane.Square { return wander(id, step, f.side, f.side/4) }

func (f *ddmFederate) point(id, step int) plane.Square { return wander(id, step, 1, f.side/4) }

// Federate plays the part of one index, and checks its deliveries against all-pairs matching.
func (d DDM) Federate(ctx context.Context, index int) (report DDMReport, err error) {
	f := &ddmFederate{DDM: d, index: index, side: d.areaSide(), payloads: newPayloads(stateSize)}
	callbacks := peer.Callbacks{ReflectAttributeValues: f.reflect}
	f.Federate, err = plane.Join(ctx, "ddm", "f"+strconv.Itoa(index), DDMPeers, callbacks)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()

	start := time.Now()
	if err := f.populate(ctx); err != nil {
		return report, err
	}
	report.SetupSeconds = time.Since(start).Seconds()

	before := f.Status().Counters
	start = time.Now()
	for step := 1; step <= d.Steps; step++ {
		if err := f.step(ctx, step); err != nil {
			return report, err
		}
	}
	report.Seconds = time.Since(start).Seconds()
	after := f.Status().Counters
	report.Sent = after.UpdatesSent
	report.Reflected = f.got.count
	report.BytesReceived = after.BytesReceived - before.BytesReceived

	if err := f.Synchronize(ctx, "stop"); err != nil {
		return report, err
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	report.HeapBytes = memory.HeapAlloc
	report.SystemBytes = memory.Sys

	if want := f.expected(); f.got != want {
		return report, fmt.Errorf("the %d reflections of federate %d differ from the %d that all-pairs matching gives",
			f.got.count, index, want.count)
	}
	// Nobody's objects are deleted before everyone has measured its memory.
	return report, f.Synchronize(ctx, "measured")
}

func (f *ddmFederate) reflect(r peer.Reflection) {
	for _, value := range r.Values.All() {
		f.state = value.AppendTo(f.state[:0])
		id, _ := binary.Uvarint(f.state)
		f.got.add(id, r.Time.Int())
	}
}

// populate subscribes and registers, and waits until every federate has.
func (f *ddmFederate) populate(ctx context.Context) error {
	if err := f.subscribe(); err != nil {
		return err
	}
	for id := f.index; id < f.Objects; id += DDMPeers {
		entity, err := f.register(ctx, id)
		if err != nil {
			return err
		}
		f.entities = append(f.entities, entity)
	}
	return f.Synchronize(ctx, "start")
}

func (f *ddmFederate) subscribe() error {
	if !f.Regions {
		return f.WatchAll()
	}
	for id := f.index; id < f.Objects/objectsPerArea; id += DDMPeers {
		region, err := f.Watch(f.area(id, 0))
		if err != nil {
			return err
		}
		f.areas = append(f.areas, region)
	}
	return nil
}

func (f *ddmFederate) register(ctx context.Context, id int) (plane.Entity, error) {
	if !f.Regions {
		return f.PlaceEverywhere(ctx)
	}
	return f.Place(ctx, "", f.point(id, 0))
}

// step takes two time advances. Subscriptions change outside logical time, so without the first
// they would race with the others' updates, and there would be no one right set of deliveries.
func (f *ddmFederate) step(ctx context.Context, step int) error {
	for i, region := range f.areas {
		id := f.index + i*DDMPeers
		if !moves(id, step) {
			continue
		}
		if err := f.Move(region, f.area(id, step)); err != nil {
			return err
		}
	}
	if err := f.Advance(ctx, 2*step-1); err != nil {
		return err
	}

	for i, entity := range f.entities {
		id := f.index + i*DDMPeers
		if !moves(id, step) {
			continue
		}
		if err := f.update(ctx, entity, id, step); err != nil {
			return err
		}
	}
	return f.Advance(ctx, 2*step)
}

func (f *ddmFederate) update(ctx context.Context, e plane.Entity, id, step int) error {
	if f.Regions {
		if err := f.Move(e.Region, f.point(id, step)); err != nil {
			return err
		}
	}
	state := f.payloads.fresh()
	binary.PutUvarint(state, uint64(id))
	return f.Update(ctx, e, state, 2*step)
}

// expected tries every update of the others against every area of this federate.
func (f *ddmFederate) expected() (want tally) {
	areas := make([]plane.Square, len(f.areas))
	for step := 1; step <= f.Steps; step++ {
		for i := range areas {
			areas[i] = f.area(f.index+i*DDMPeers, step)
		}
		for id := range f.Objects {
			sentByAnother := id%DDMPeers != f.index && moves(id, step)
			if !sentByAnother {
				continue
			}
			if !f.Regions || anyHolds(areas, f.point(id, step)) {
				want.add(uint64(id), int64(2*step))
			}
		}
	}
	return want
}

func anyHolds(areas []plane.Square, point plane.Square) bool {
	for _, area := range areas {
		if area.Holds(point) {
			return true
		}
	}
	return false
}

// Figures sums up the reports: the slowest federate's times, and the memory and traffic of all together.
func (d DDM) Figures(reports []DDMReport) Figures {
	const mib = 1 << 20
	var all DDMReport
	for _, r := range reports {
		all.SetupSeconds = max(all.SetupSeconds, r.SetupSeconds)
		all.Seconds = max(all.Seconds, r.Seconds)
		all.Sent += r.Sent
		all.Reflected += r.Reflected
		all.BytesReceived += r.BytesReceived
		all.HeapBytes += r.HeapBytes
		all.SystemBytes += r.SystemBytes
	}
	return Figures{
		"steps_per_s":           float64(d.Steps) / all.Seconds,
		"setup_ms":              all.SetupSeconds * 1000,
		"receivers_per_update":  float64(all.Reflected) / float64(all.Sent),
		"received_kib_per_step": float64(all.BytesReceived) / 1024 / float64(d.Steps),
		"heap_mib":              float64(all.HeapBytes) / mib,
		"mapped_mib":            float64(all.SystemBytes) / mib,
	}
}
