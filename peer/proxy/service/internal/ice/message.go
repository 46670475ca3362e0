package ice

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	magic = "IceP\x01\x00\x01\x00" // with the protocol's and the header's versions

	headerSize          = 14
	encapsulationHeader = 6

	typeRequest  = 0
	typeReply    = 2
	typeValidate = 3
	typeClose    = 4
)

// ErrProtocol means that the server sent something that this client cannot read.
var ErrProtocol = errors.New("bad Ice message")

// Mode must match the operation's Slice definition.
type Mode byte

// The operation modes.
const (
	Normal     Mode = 0
	Idempotent Mode = 2
)

// ParseMode reads "normal" or "idempotent".
func ParseMode(text string) (Mode, error) {
	switch strings.ToLower(text) {
	case "normal":
		return Normal, nil
	case "idempotent":
		return Idempotent, nil
	}
	return 0, fmt.Errorf("mode %.100q must be normal or idempotent", text)
}

// Request is one invocation.
type Request struct {
	Operation  string
	Mode       Mode
	Context    [][2]string // keys and values
	Parameters []byte      // already encoded
}

// Exception is a server's refusal. Detail is the server's own text.
type Exception struct{ Kind, Detail string }

// Error returns the kind and the detail.
func (e *Exception) Error() string { return e.Kind + ": " + e.Detail }

const kindLocal = "Ice run-time exception"

// IsWrongMode reports whether a server refused a request for its mode.
func IsWrongMode(err error) bool {
	exception, ok := errors.AsType[*Exception](err)
	return ok && exception.Kind == kindLocal && strings.Contains(exception.Detail, "unexpected operation mode")
}

func appendSize(b []byte, size int) []byte {
	if size < 255 {
		return append(b, byte(size))
	}
	return binary.LittleEndian.AppendUint32(append(b, 255), uint32(size))
}

// AppendString appends a string or a byte sequence.
func AppendString[T string | []byte](b []byte, value T) []byte {
	return append(appendSize(b, len(value)), value...)
}

func appendHeader(b []byte, messageType byte) []byte {
	return append(append(b, magic...), messageType, 0, headerSize, 0, 0, 0)
}

func appendRequest(b []byte, id uint32, proxy *Proxy, request Request) []byte {
	start := len(b)
	b = binary.LittleEndian.AppendUint32(appendHeader(b, typeRequest), id)
	b = AppendString(AppendString(b, proxy.name), proxy.category)
	if proxy.facet == "" {
		b = appendSize(b, 0)
	} else {
		b = AppendString(appendSize(b, 1), proxy.facet)
	}
	b = append(AppendString(b, request.Operation), byte(request.Mode))
	b = appendSize(b, len(request.Context))
	for _, pair := range request.Context {
		b = AppendString(AppendString(b, pair[0]), pair[1])
	}
	b = binary.LittleEndian.AppendUint32(b, uint32(encapsulationHeader+len(request.Parameters)))
	b = append(append(b, 1, proxy.encodingMinor), request.Parameters...)
	binary.LittleEndian.PutUint32(b[start+headerSize-4:], uint32(len(b)-start))
	return b
}

// readMessage reads one message of at most limit bytes.
func readMessage(r io.Reader, limit int) (messageType byte, body []byte, err error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return 0, nil, err
	}
	size := int64(binary.LittleEndian.Uint32(header[headerSize-4:]))
	switch {
	case string(header[:len(magic)]) != magic || size < headerSize:
		return 0, nil, fmt.Errorf("%w: %q is not an Ice 1.0 header", ErrProtocol, header[:])
	case header[9] > 1:
		return 0, nil, fmt.Errorf("%w: it is compressed", ErrProtocol)
	case size > int64(limit):
		return 0, nil, fmt.Errorf("%w: %d bytes are over the limit of %d", ErrProtocol, size, limit)
	}
	body = make([]byte, size-headerSize)
	_, err = io.ReadFull(r, body)
	return header[8], body, err
}

// decoder reads values in turn. Once one runs past the end, all are empty and short is set.
type decoder struct {
	rest  []byte
	short bool
}

func (d *decoder) take(n uint32) []byte {
	if uint64(n) > uint64(len(d.rest)) {
		d.rest = nil
		d.short = true
		return nil
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

// unsigned reads a number of up to four bytes.
func (d *decoder) unsigned(width uint32) uint32 {
	var number [4]byte
	copy(number[:], d.take(width))
	return binary.LittleEndian.Uint32(number[:])
}

func (d *decoder) size() uint32 {
	if size := d.unsigned(1); size < 255 {
		return size
	}
	return d.unsigned(4)
}

func (d *decoder) bytes() []byte { return d.take(d.size()) }

func (d *decoder) exhausted() bool { return !d.short && len(d.rest) == 0 }

// openEncapsulation enters an encapsulation that fills the rest, and returns its minor version.
func (d *decoder) openEncapsulation() (minor uint32) {
	available := len(d.rest)
	if int64(d.unsigned(4)) != int64(available) {
		d.rest = nil
		d.short = true
	}
	d.take(1)
	return d.unsigned(1)
}

// parseReply reads what follows a reply's request id.
func parseReply(body []byte) ([]byte, error) {
	d := decoder{rest: body}
	switch status := d.unsigned(1); status {
	case 0:
		d.openEncapsulation()
		if result := d.bytes(); d.exhausted() {
			return result, nil
		}
		return nil, fmt.Errorf("%w: the operation must return one string or byte sequence", ErrProtocol)
	case 1:
		return nil, &Exception{Kind: "Ice user exception", Detail: describeUserException(&d)}
	case 2:
		return nil, &Exception{Kind: "no such Ice object", Detail: string(d.bytes())}
	case 3:
		return nil, &Exception{Kind: "no such Ice facet"}
	case 4:
		return nil, &Exception{Kind: "no such Ice operation"}
	case 5:
		return nil, &Exception{Kind: kindLocal, Detail: string(d.bytes())}
	case 6, 7:
		return nil, &Exception{Kind: "undeclared Ice exception", Detail: string(d.bytes())}
	default:
		return nil, fmt.Errorf("%w: unknown reply status %d", ErrProtocol, status)
	}
}

// describeUserException returns the type id, and the reason if the only member looks like a string.
// Members carry no types, so no more can be told.
func describeUserException(d *decoder) string {
	const hasSliceSize = 0x10
	minor := d.openEncapsulation()
	flags := d.unsigned(1)
	typeID := string(d.bytes())
	if minor == 0 || flags&hasSliceSize != 0 {
		d.take(4)
	}
	if reason := d.bytes(); d.exhausted() && len(reason) > 0 {
		return typeID + ": " + string(reason)
	}
	return typeID
}
