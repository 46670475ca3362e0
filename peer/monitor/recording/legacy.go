package recording

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// A file of version 1 or 2 is one Snappy stream of events, each after its length. Version 1 lacks legacySave and legacyRestore.
const (
	legacyStart = iota + 1
	legacyModel
	legacyFederate
	legacyDiscovery
	legacyUpdate
	legacyInteraction
	legacyRemoval
	legacyRetraction
	legacyEnd
	legacySave
	legacyRestore
)

// legacyFile converts a file of version 1 or 2. It reads the file twice: first to look ahead, and then to convert it.
type legacyFile struct {
	file    io.ReaderAt
	size    int64
	version int

	header Header
	model  *omt.Model
	// names has the name that each handle has now or, before the file says so, the first that it will have.
	names map[hla.FederateHandle]string
	signs restoreSigns
	// count is how many events can be read. If the last of them is not the end, cut says where they stop.
	count int
	cut   *Gap
}

func readLegacy(file io.ReaderAt, size int64, version int) (*Recording, error) {
	old := &legacyFile{file: file, size: size, version: version, names: map[hla.FederateHandle]string{}, signs: newRestoreSigns()}
	err := old.lookAhead()
	if err != nil {
		return nil, err
	}

	converted, err := os.CreateTemp("", "meshrti-recording-")
	if err != nil {
		return nil, err
	}
	// Where an open file can be removed, no crash can then leave it behind.
	isRemoved := os.Remove(converted.Name()) == nil
	release := func() error {
		err := converted.Close()
		if isRemoved {
			return err
		}
		return errors.Join(err, os.Remove(converted.Name()))
	}

	r, err := old.convert(converted)
	if err != nil {
		return nil, errors.Join(err, release())
	}
	r.release = release
	r.version = version
	r.originalSize = size
	r.header.Began = time.Time{}
	r.mixed = old.signs.found(old.model)
	r.cut = old.cut
	return r, nil
}

// each shows the events while visit returns true, and returns about how many bytes of the file those have.
func (f *legacyFile) each(visit func(number int, kind byte, at time.Duration, rest *wire.Reader) bool) (offset int64) {
	const start = int64(len(magic) + 1)
	section := io.NewSectionReader(f.file, start, f.size-start)
	stream := &positionedReader{source: section, stream: s2.NewReader(section)}
	buffered := bufio.NewReader(stream)
	var event []byte
	var length [4]byte
	for number := 0; ; number++ {
		_, err := io.ReadFull(buffered, length[:])
		size := int(binary.LittleEndian.Uint32(length[:]))
		if err != nil || size > largestPayload {
			break
		}
		event = slices.Grow(event[:0], size)[:size]
		_, err = io.ReadFull(buffered, event)
		if err != nil {
			break
		}
		rest := wire.Read(event)
		kind := rest.Byte()
		at := readDuration(&rest)
		if !visit(number, kind, at, &rest) {
			break
		}
	}
	return start + stream.intact
}

// positionedReader notes how much of its source a Snappy stream has read without an error.
type positionedReader struct {
	source *io.SectionReader
	stream io.Reader
	intact int64
}

func (r *positionedReader) Read(into []byte) (int, error) {
	count, err := r.stream.Read(into)
	if err == nil {
		r.intact, _ = r.source.Seek(0, io.SeekCurrent) // A SectionReader cannot fail at that.
	}
	return count, err
}

func (f *legacyFile) lookAhead() (err error) {
	var e Event
	var last time.Duration
	isWhole := false
	offset := f.each(func(number int, kind byte, at time.Duration, rest *wire.Reader) bool {
		switch kind {
		case legacyStart:
			f.header.Federation = rest.Text()
			f.header.TimeType = hla.TimeType(rest.Text())
		case legacyModel:
			f.model, err = observe.ReadModel(rest)
		case legacyFederate:
			handle := hla.FederateHandle(rest.Uint())
			name := rest.Text()
			if f.names[handle] == "" {
				f.names[handle] = name
			}
		case legacyDiscovery:
			f.signs.discovered(hla.ObjectInstanceHandle(rest.Uint()))
		case legacyUpdate, legacyInteraction, legacyRemoval:
			readLegacyMessage(kind, rest, &e)
			if f.version == 1 {
				f.signs.note(number, &e)
			}
		}
		if err != nil || !rest.OK() {
			return false
		}
		f.count++
		last = at
		isWhole = kind == legacyEnd
		return !isWhole
	})

	if !isWhole {
		f.cut = &Gap{Offset: offset, Size: f.size - offset, From: last, Final: true}
	}
	if err == nil && f.model == nil {
		return errNoModel
	}
	return err
}

func readLegacyMessage(kind byte, r *wire.Reader, e *Event) {
	values := e.Values
	*e = Event{Kind: [...]Kind{Updated, Interacted, Removed}[kind-legacyUpdate]}
	e.Object = hla.ObjectInstanceHandle(r.Uint())
	e.Class = uint32(r.Uint())
	e.Handle = hla.FederateHandle(r.Uint())
	e.Serial = r.Uint()
	e.Time = observe.ReadTime(r)
	e.Tag = r.Bytes()
	e.Values = readValues(r, values)
}

func (f *legacyFile) convert(out *os.File) (*Recording, error) {
	w := NewWriter(out, f.header, f.model)
	var e Event
	var last time.Duration
	f.each(func(number int, kind byte, at time.Duration, rest *wire.Reader) bool {
		if number >= f.count {
			return false
		}
		last = at
		switch kind {
		case legacyFederate:
			handle := hla.FederateHandle(rest.Uint())
			f.names[handle] = rest.Text()
		case legacyDiscovery:
			f.convertDiscovery(w, at, rest)
		case legacyUpdate, legacyInteraction, legacyRemoval:
			readLegacyMessage(kind, rest, &e)
			if !f.signs.undone[number] {
				f.write(w, at, &e)
			}
		case legacyRetraction:
			sender := hla.FederateHandle(rest.Uint())
			f.write(w, at, &Event{Kind: Retracted, Handle: sender, Serial: rest.Uint()})
		case legacySave, legacyRestore:
			convertSave(w, kind, at, rest)
		}
		return true
	})

	err := w.Close(last, nil)
	if err != nil {
		return nil, err
	}
	return Read(out, w.offset)
}

// convertDiscovery takes the registrant to own every attribute, since the file does not say.
func (f *legacyFile) convertDiscovery(w *Writer, at time.Duration, r *wire.Reader) {
	e := Event{Kind: Discovered}
	e.Object = hla.ObjectInstanceHandle(r.Uint())
	e.Class = uint32(r.Uint())
	e.Name = r.Text()
	e.Handle = e.Object.Registrant()
	if !fitsModel(&e, f.model) {
		return
	}
	for _, a := range f.model.ObjectClasses[e.Class-1].Attributes {
		e.Attributes = append(e.Attributes, a.Handle)
	}
	slices.Sort(e.Attributes)
	f.write(w, at, &e)
}

func convertSave(w *Writer, kind byte, at time.Duration, r *wire.Reader) {
	e := Event{Kind: Saved, At: at}
	e.SaveID = r.Fixed()
	e.Label = r.Text()
	if kind == legacySave {
		w.Write(&e)
		return
	}
	e.Kind = Restored
	w.Write(&e)
	for _, tool := range wire.List[hla.FederateHandle](r) {
		w.Dismiss(at, tool)
	}
}

// write writes the event of a federate, which joins first if it is new. One that never sent a message has no name in the file.
func (f *legacyFile) write(w *Writer, at time.Duration, e *Event) {
	e.At = at
	e.Federate = f.names[e.Handle]
	if e.Federate == "" {
		e.Federate = fmt.Sprint("federate-", e.Handle)
	}
	isJoined := slices.ContainsFunc(w.state.Federates, func(joined Federate) bool { return joined.Name == e.Federate })
	if !isJoined {
		w.Write(&Event{Kind: Joined, At: at, Handle: e.Handle, Federate: e.Federate})
	}
	o := w.state.Objects[e.Object]
	if e.Kind == Removed && o != nil {
		e.Class = uint32(o.Class)
	}
	w.Write(e)
}
