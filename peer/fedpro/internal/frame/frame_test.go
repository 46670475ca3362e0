package frame_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"testing"
	"testing/iotest"

	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
)

func TestLayout(t *testing.T) {
	h := frame.Header{Number: 2, Session: 0x0102030405060708, LastReceived: frame.None, Type: frame.CallResponse}
	const want = "0000001e" + "00000002" + "0102030405060708" + "80000000" + "00000015" + "00000007" + "3200"
	if got := hex.EncodeToString(frame.Append(nil, h, []byte{0x32, 0}, 7)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNumbersWrap(t *testing.T) {
	last := frame.None - 1
	if last.Next() != 0 || frame.Number(1).Since(last) != 2 || frame.None.Valid() {
		t.Errorf("after %d comes %d, and 1 is %d later", last, last.Next(), frame.Number(1).Since(last))
	}
}

func TestFramesArriveInPieces(t *testing.T) {
	sizes := []int{0, 1, 65536 - frame.HeaderSize, 65537 - frame.HeaderSize, 300_000, 5}
	var stream []byte
	for i, size := range sizes {
		stream = frame.Append(stream, frame.Header{Number: frame.Number(i)}, bytes.Repeat([]byte{byte(i)}, size))
	}
	r := frame.NewReader(iotest.HalfReader(bytes.NewReader(stream)))
	for i, size := range sizes {
		h, payload, err := r.Next(1 << 20)
		if err != nil || h.Number != frame.Number(i) || !bytes.Equal(payload, bytes.Repeat([]byte{byte(i)}, size)) {
			t.Fatalf("frame %d: %+v with %d bytes, %v", i, h, len(payload), err)
		}
	}
	if _, _, err := r.Next(1 << 20); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
}

// FuzzReader checks that whatever is accepted is within the limit and writes back as the same bytes.
func FuzzReader(f *testing.F) {
	const limit = 100_000
	opening := frame.Append(nil, frame.Header{Type: frame.NewSession}, nil, 1)
	f.Add(frame.Append(opening, frame.Header{Type: frame.Call}, []byte{10, 0}))
	f.Add(frame.Append(nil, frame.Header{}, make([]byte, 70_000)))
	f.Add(frame.Append(nil, frame.Header{}, make([]byte, limit)))
	f.Add(make([]byte, frame.HeaderSize))
	f.Add([]byte("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"))
	f.Fuzz(func(t *testing.T, rest []byte) {
		r := frame.NewReader(bytes.NewReader(rest))
		for {
			ready := r.Ready()
			h, payload, err := r.Next(limit)
			if err != nil {
				headed := len(rest) >= frame.HeaderSize
				bad := headed && (frame.Size(rest) < frame.HeaderSize || frame.Size(rest) > limit)
				whole := headed && frame.Size(rest) <= len(rest)
				shouldHaveRead := !bad && (ready || whole)
				if errors.Is(err, frame.ErrBad) != bad || shouldHaveRead {
					t.Fatalf("%v with %d bytes left", err, len(rest))
				}
				return
			}
			again := frame.Append(nil, h, payload)
			if len(again) > limit || !bytes.HasPrefix(rest, again) {
				t.Fatalf("%+v with %d bytes is not what the stream holds", h, len(payload))
			}
			rest = rest[len(again):]
		}
	})
}
