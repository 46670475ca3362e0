package guest

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/logical"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// outline is what a replay must know of a recording before it starts.
type outline struct {
	federation string
	scale      lbts.Scale
	model      *omt.Model
	names      map[peer.FederateHandle]string
	retracted  map[peer.RetractionHandle]bool
	// objectNames has each name once, in the order of first use.
	objectNames []string
	// events counts those that can be read, and whole says that the last is the end.
	events int
	whole  bool
	// branch is the part of the file that the events here are counted in.
	branch branch
	signs  restoreSigns
	// first is when the first message came, or negative if there is none.
	first time.Duration
	// floors gives the least timestamp from any event on: it is that of the first floor at or after the event.
	floors []floor
}

// floor is a timestamped message whose time is less than that of every later one.
type floor struct {
	event int
	time  lbts.Time
}

func readOutline(file io.ReadSeeker) (*outline, error) {
	stood, err := findBranch(file)
	if err != nil {
		return nil, err
	}
	r, err := stood.open(file)
	if err != nil {
		return nil, err
	}
	o := &outline{
		branch:    stood,
		signs:     newRestoreSigns(),
		names:     map[peer.FederateHandle]string{},
		retracted: map[peer.RetractionHandle]bool{},
		first:     -1,
	}
	usedNames := map[string]bool{"": true}
	var m message
	for ; !o.whole; o.events++ {
		kind, at, rest, err := r.next()
		if err != nil {
			break // The file is cut off or damaged here.
		}
		switch kind {
		case eventStart:
			o.readStart(&rest)
		case eventModel:
			o.model, err = observe.ReadModel(&rest)
		case eventFederate:
			handle := peer.FederateHandle(rest.Uint())
			o.names[handle] = rest.Text()
		case eventDiscovery:
			d := readDiscovery(&rest)
			o.signs.discovered(d.object)
			if !usedNames[d.name] {
				usedNames[d.name] = true
				o.objectNames = append(o.objectNames, d.name)
			}
		case eventRetraction:
			var retraction peer.RetractionHandle
			retraction.Federate = peer.FederateHandle(rest.Uint())
			retraction.Serial = rest.Uint()
			o.retracted[retraction] = true
		case eventUpdate, eventInteraction, eventRemoval:
			m.decode(kind, &rest)
			if o.first < 0 {
				o.first = at
			}
			if r.file.version == 1 {
				o.signs.note(o.events, &m)
			}
			err = o.addFloor(&m)
		case eventEnd:
			o.whole = true
		}
		err = errors.Join(err, rest.Err())
		if err != nil {
			return nil, fmt.Errorf("event %d of the recording: %w", o.events, err)
		}
	}
	if o.model == nil {
		return nil, errors.New("the recording is cut off or damaged before the end of its FOM")
	}
	return o, nil
}

func (o *outline) readStart(r *wire.Reader) {
	o.federation = r.Text()
	timeType := peer.TimeType(r.Text())
	o.scale = lbts.Float
	if timeType == peer.Integer64Time {
		o.scale = lbts.Integer
	}
}

// addFloor makes a timestamped message the last floor, in place of those whose times are no less than its own.
func (o *outline) addFloor(m *message) error {
	if m.serial == 0 {
		return nil
	}
	t, err := logical.Ordinal(m.time, o.scale, peer.ErrInvalidLogicalTime)
	for len(o.floors) > 0 && o.floors[len(o.floors)-1].time >= t {
		o.floors = o.floors[:len(o.floors)-1]
	}
	o.floors = append(o.floors, floor{event: o.events, time: t})
	return err
}

// floorAfter returns the least timestamp after an event, if there is one. Events must be asked for in order.
func (o *outline) floorAfter(event int) (t lbts.Time, found bool) {
	for len(o.floors) > 0 && o.floors[0].event <= event {
		o.floors = o.floors[1:]
	}
	if len(o.floors) == 0 {
		return 0, false
	}
	return o.floors[0].time, true
}
