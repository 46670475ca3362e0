package guest

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// A recording is magic, a version byte and a Snappy stream, whose blocks have checksums. The stream
// holds events, each after its length in four bytes. An event starts with its kind and the
// microseconds since the recording began.
const (
	magic = "meshrti recording\n"
	// Version 1 lacks eventSave and eventRestore, and is otherwise the same.
	fileVersion = 2
	lengthSize  = 4
)

type eventKind byte

const (
	// eventStart has the federation's name and time type.
	eventStart eventKind = iota + 1
	// eventModel has all FOM modules so far. Handles in later events are theirs.
	eventModel
	// eventFederate has a handle and a name, before that federate's first message.
	eventFederate
	// eventDiscovery has an object, its class and its name.
	eventDiscovery
	// These three have a message.
	eventUpdate
	eventInteraction
	eventRemoval
	// eventRetraction has the federate and the serial number of an earlier message.
	eventRetraction
	// eventEnd shows that the recording is whole.
	eventEnd
	// eventSave has the id and the label of a complete save.
	eventSave
	// eventRestore has the id and the label of the save, and the tools that were joined then and have now resigned.
	eventRestore
)

// message is a recorded update, interaction or removal.
type message struct {
	kind   eventKind
	object peer.ObjectInstanceHandle
	class  uint32
	sender peer.FederateHandle
	// serial is set if it was sent in timestamp order.
	serial uint64
	time   peer.Time
	tag    []byte
	values []observe.Value
}

func (m *message) decode(kind eventKind, r *wire.Reader) {
	m.kind = kind
	m.object = peer.ObjectInstanceHandle(r.Uint())
	m.class = uint32(r.Uint())
	m.sender = peer.FederateHandle(r.Uint())
	m.serial = r.Uint()
	m.time = observe.ReadTime(r)
	m.tag = r.Bytes()
	m.values = observe.ReadValues(r, m.values[:0])
}

// discovery is a recorded object. Its name is empty if the RTI made it up, since the RTI will again.
type discovery struct {
	object peer.ObjectInstanceHandle
	class  peer.ObjectClassHandle
	name   string
}

func readDiscovery(r *wire.Reader) discovery {
	var d discovery
	d.object = peer.ObjectInstanceHandle(r.Uint())
	d.class = peer.ObjectClassHandle(r.Uint())
	d.name = r.Text()
	if strings.HasPrefix(d.name, "HLA") {
		d.name = ""
	}
	return d
}

// writer gathers events, and writes them out at flush.
type writer struct {
	wire.Buffer
	stream *s2.Writer
	began  time.Time
	// start is where the event that is being written begins in the buffer.
	start int
}

func newWriter(to io.Writer) (*writer, error) {
	_, err := to.Write(append([]byte(magic), fileVersion))
	stream := s2.NewWriter(to, s2.WriterConcurrency(1), s2.WriterSnappyCompat())
	return &writer{stream: stream, began: time.Now()}, err
}

// begin starts an event, and leaves room for its length.
func (w *writer) begin(kind eventKind) {
	w.start = len(w.B)
	w.B = append(w.B, 0, 0, 0, 0, byte(kind))
	w.Uint(uint64(time.Since(w.began).Microseconds()))
}

// end fills in the length of the event.
func (w *writer) end() {
	length := len(w.B) - w.start - lengthSize
	binary.LittleEndian.PutUint32(w.B[w.start:], uint32(length))
}

func (w *writer) save(s peer.ToolSave) {
	w.Fixed(s.ID)
	w.Text(s.Label)
}

func readSave(r *wire.Reader) (save peer.ToolSave) {
	save.ID = r.Fixed()
	save.Label = r.Text()
	return save
}

func (w *writer) view(v peer.View) {
	w.Len(v.Len())
	w.B = v.AppendTo(w.B)
}

func writeMessage[H hla.Member](
	w *writer, kind eventKind, object peer.ObjectInstanceHandle, class uint32, m *peer.Message, values hla.Values[H],
) {
	w.begin(kind)
	writeFields(w, object, class, m, values)
	w.end()
}

// writeFields writes what message.decode reads.
func writeFields[H hla.Member](w *writer, object peer.ObjectInstanceHandle, class uint32, m *peer.Message, values hla.Values[H]) {
	w.Uint(uint64(object))
	w.Uint(uint64(class))
	w.Uint(uint64(m.Producer))
	w.Uint(m.Retraction.Serial)
	observe.WriteTime(&w.Buffer, m.Time)
	w.view(m.Tag)
	w.Len(values.Len())
	for handle, value := range values.All() {
		w.Uint(uint64(handle))
		w.view(value)
	}
}

func (w *writer) flush() error {
	_, err := w.stream.Write(w.B)
	w.B = w.B[:0]
	return errors.Join(err, w.stream.Flush())
}

// reader reads the events of a recording.
type reader struct {
	version byte
	stream  *bufio.Reader
	event   []byte
}

func newReader(from io.ReadSeeker) (*reader, error) {
	if _, err := from.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	head := make([]byte, len(magic)+1)
	_, err := io.ReadFull(from, head)
	if err != nil || string(head[:len(magic)]) != magic {
		return nil, errors.New("this is not a meshrti recording")
	}
	version := head[len(magic)]
	if version < 1 || version > fileVersion {
		return nil, fmt.Errorf("the recording has format version %d, and this release reads versions 1 to %d", version, fileVersion)
	}
	return &reader{version: version, stream: bufio.NewReader(s2.NewReader(from))}, nil
}

// next returns an event, which lasts until the next call.
func (r *reader) next() (kind eventKind, at time.Duration, rest wire.Reader, err error) {
	r.event = slices.Grow(r.event[:0], lengthSize)[:lengthSize]
	if _, err := io.ReadFull(r.stream, r.event); err != nil {
		return 0, 0, rest, err
	}
	size := int(binary.LittleEndian.Uint32(r.event))
	if size > 2*hla.MaxValues {
		return 0, 0, rest, wire.ErrMalformed
	}
	r.event = slices.Grow(r.event[:0], size)[:size]
	if _, err := io.ReadFull(r.stream, r.event); err != nil {
		return 0, 0, rest, err
	}
	rest = wire.Read(r.event)
	kind = eventKind(rest.Byte())
	at = time.Duration(rest.Uint()) * time.Microsecond
	return kind, at, rest, rest.Err()
}
