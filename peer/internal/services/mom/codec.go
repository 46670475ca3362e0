package mom

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/hla"
)

// Handle is any kind of handle.
type Handle interface{ ~uint32 | ~uint64 }

var (
	text        = encoding.UnicodeString.Encode
	texts       = encoding.VariableArray(encoding.UnicodeString).Encode
	boolean     = encoding.Boolean.Encode
	handleLists = encoding.VariableArray(encoding.OpaqueData)
)

// entry is a record of a handle and a number of 32 bits, which is a count, a boolean or a status.
type entry struct {
	handle []byte
	number int32
}

var entries = encoding.VariableArray(encoding.FixedRecord("entry",
	encoding.PartOf("handle", encoding.OpaqueData, func(e *entry) *[]byte { return &e.handle }),
	encoding.PartOf("number", encoding.Integer32BE, func(e *entry) *int32 { return &e.number }))).Encode

// clamp keeps a count that has outgrown an HLAcount from turning negative.
func clamp(n uint64) int32 { return int32(min(n, math.MaxInt32)) }

func count[N ~int | ~uint8 | ~int64 | ~uint64](n N) []byte {
	return encoding.Integer32BE.Encode(clamp(uint64(n)))
}

// counts encodes the counts that are not 0, each with its index as the handle of a class.
func counts(byClass []uint64) []byte {
	var list []entry
	for class, n := range byClass {
		if n > 0 {
			list = append(list, entry{handle: handleBytes(uint32(class)), number: clamp(n)})
		}
	}
	return entries(list)
}

func handleBytes[H Handle](h H) []byte {
	return binary.BigEndian.AppendUint64(nil, uint64(h))[8-binary.Size(h):]
}

func handleOf[H Handle](b []byte) (h H, err error) {
	if len(b) != binary.Size(h) {
		return 0, fmt.Errorf("%w: a handle of this kind has %d bytes, not %d", encoding.ErrMalformed, binary.Size(h), len(b))
	}
	for _, digit := range b {
		h = h<<8 | H(digit)
	}
	return h, nil
}

// EncodeHandle returns h as an HLAhandle.
func EncodeHandle[H Handle](h H) []byte { return encoding.OpaqueData.Encode(handleBytes(h)) }

// DecodeHandle undoes EncodeHandle.
func DecodeHandle[H Handle](data []byte) (H, error) {
	b, err := encoding.OpaqueData.Decode(data)
	if err != nil {
		return 0, err
	}
	return handleOf[H](b)
}

// EncodeHandles returns handles as an HLAhandleList.
func EncodeHandles[H Handle](handles []H) []byte {
	list := make([][]byte, len(handles))
	for i, h := range handles {
		list[i] = handleBytes(h)
	}
	return handleLists.Encode(list)
}

// DecodeHandles undoes EncodeHandles.
func DecodeHandles[H Handle](data []byte) ([]H, error) {
	list, err := handleLists.Decode(data)
	handles := make([]H, len(list))
	if err != nil {
		return handles, err
	}
	for i, encoded := range list {
		handles[i], err = handleOf[H](encoded)
		if err != nil {
			break
		}
	}
	return handles, err
}

// EncodeTime returns t as an HLAlogicalTime, which is empty if t is not set.
func EncodeTime(t hla.Time) []byte {
	switch {
	case !t.IsSet():
		return encoding.OpaqueData.Encode(nil)
	case t.Type() == hla.Integer64Time:
		return encoding.OpaqueData.Encode(encoding.Integer64BE.Encode(t.Int()))
	}
	return encoding.OpaqueData.Encode(encoding.Float64BE.Encode(t.Float()))
}

// DecodeTime undoes EncodeTime.
func DecodeTime(kind hla.TimeType, data []byte) (hla.Time, error) {
	b, err := encoding.OpaqueData.Decode(data)
	if err != nil || len(b) == 0 {
		return hla.Time{}, err
	}
	if kind == hla.Integer64Time {
		v, err := encoding.Integer64BE.Decode(b)
		return hla.Int(v), err
	}
	v, err := encoding.Float64BE.Decode(b)
	return hla.Float(v), err
}

func timeType(scale lbts.Scale) hla.TimeType { return hla.TimeType(scale.String()) }
