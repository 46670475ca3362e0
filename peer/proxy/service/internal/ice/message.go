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

	// After the magic, a header has the type, the compression status and the size of the whole message.
	typeOffset        = 8
	compressionOffset = 9
	sizeOffset        = 10
	headerSize        = 14

	encapsulationHeader = 6

	typeRequest  = 0
	typeReply    = 2
	typeValidate = 3
	typeClose    = 4
)

// The statuses of a reply.
const (
	replyOK = iota
	replyUserException
	replyObjectNotExist
	replyFacetNotExist
	replyOperationNotExist
	replyUnknownLocalException
	replyUnknownUserException
	replyUnknownException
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
	b = append(b, 255)
	return binary.LittleEndian.AppendUint32(b, uint32(size))
}

// AppendString appends a string or a byte sequence.
func AppendString[T string | []byte](b []byte, value T) []byte {
	b = appendSize(b, len(value))
	return append(b, value...)
}

// appendHeader appends the header of an uncompressed message that has no body yet.
func appendHeader(b []byte, messageType byte) []byte {
	const uncompressed = 0
	b = append(b, magic...)
	b = append(b, messageType, uncompressed)
	return binary.LittleEndian.AppendUint32(b, headerSize)
}

func appendRequest(b []byte, id uint32, proxy *Proxy, request Request) []byte {
	start := len(b)
	b = appendHeader(b, typeRequest)
	b = binary.LittleEndian.AppendUint32(b, id)

	b = AppendString(b, proxy.name)
	b = AppendString(b, proxy.category)
	// The facet is a sequence of one string or none.
	if proxy.facet == "" {
		b = appendSize(b, 0)
	} else {
		b = appendSize(b, 1)
		b = AppendString(b, proxy.facet)
	}

	b = AppendString(b, request.Operation)
	b = append(b, byte(request.Mode))
	b = appendSize(b, len(request.Context))
	for _, pair := range request.Context {
		b = AppendString(b, pair[0])
		b = AppendString(b, pair[1])
	}

	const encodingMajor = 1
	b = binary.LittleEndian.AppendUint32(b, uint32(encapsulationHeader+len(request.Parameters)))
	b = append(b, encodingMajor, proxy.encodingMinor)
	b = append(b, request.Parameters...)

	binary.LittleEndian.PutUint32(b[start+sizeOffset:], uint32(len(b)-start))
	return b
}

// readMessage reads one message of at most limit bytes.
func readMessage(r io.Reader, limit int) (messageType byte, body []byte, err error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return 0, nil, err
	}
	size := int64(binary.LittleEndian.Uint32(header[sizeOffset:]))
	switch {
	case string(header[:len(magic)]) != magic || size < headerSize:
		return 0, nil, fmt.Errorf("%w: %q is not an Ice 1.0 header", ErrProtocol, header[:])
	case header[compressionOffset] > 1:
		return 0, nil, fmt.Errorf("%w: it is compressed", ErrProtocol)
	case size > int64(limit):
		return 0, nil, fmt.Errorf("%w: %d bytes are over the limit of %d", ErrProtocol, size, limit)
	}
	body = make([]byte, size-headerSize)
	_, err = io.ReadFull(r, body)
	return header[typeOffset], body, err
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
	size := d.unsigned(1)
	if size < 255 {
		return size
	}
	return d.unsigned(4)
}

func (d *decoder) bytes() []byte {
	size := d.size()
	return d.take(size)
}

func (d *decoder) exhausted() bool { return !d.short && len(d.rest) == 0 }

// openEncapsulation enters an encapsulation that fills the rest, and returns its minor version.
func (d *decoder) openEncapsulation() (minor uint32) {
	available := len(d.rest)
	size := d.unsigned(4)
	if int64(size) != int64(available) {
		d.rest = nil
		d.short = true
	}
	d.take(1) // This is the major version.
	return d.unsigned(1)
}

// parseReply reads what follows a reply's request id.
func parseReply(body []byte) ([]byte, error) {
	d := decoder{rest: body}
	status := d.unsigned(1)
	switch status {
	case replyOK:
		d.openEncapsulation()
		result := d.bytes()
		if d.exhausted() {
			return result, nil
		}
		return nil, fmt.Errorf("%w: the operation must return one string or byte sequence", ErrProtocol)
	case replyUserException:
		return nil, &Exception{Kind: "Ice user exception", Detail: describeUserException(&d)}
	case replyObjectNotExist:
		return nil, &Exception{Kind: "no such Ice object", Detail: string(d.bytes())}
	case replyFacetNotExist:
		return nil, &Exception{Kind: "no such Ice facet"}
	case replyOperationNotExist:
		return nil, &Exception{Kind: "no such Ice operation"}
	case replyUnknownLocalException:
		return nil, &Exception{Kind: kindLocal, Detail: string(d.bytes())}
	case replyUnknownUserException, replyUnknownException:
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
	reason := d.bytes()
	if d.exhausted() && len(reason) > 0 {
		return typeID + ": " + string(reason)
	}
	return typeID
}
