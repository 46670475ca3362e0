package service_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/meshrti/meshrti/peer/proxy/service"
)

func TestPack(t *testing.T) {
	values := [][]byte{[]byte("ab"), {}}
	for order, want := range map[service.ByteOrder]string{
		service.BigEndian:    "\x00\x00\x00\x02\x00\x00\x00\x02ab\x00\x00\x00\x00",
		service.LittleEndian: "\x02\x00\x00\x00\x02\x00\x00\x00ab\x00\x00\x00\x00",
	} {
		if got := order.Pack(values); string(got) != want {
			t.Errorf("%v: packed %q; want %q", order, got, want)
		}
		got, err := order.Unpack([]byte(want))
		if err != nil || !slices.EqualFunc(got, values, bytes.Equal) {
			t.Errorf("%v: unpacked %q, %v", order, got, err)
		}
		for size := range len(want) + 2 {
			if got, err := order.Unpack([]byte(want + "x")[:size]); (err == nil) != (size == len(want)) {
				t.Errorf("%v: %d of %d bytes gave %q, %v", order, size, len(want), got, err)
			}
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x01\x00\x00\x00\x01a"))
	f.Add([]byte("\x00\x00\x00\x01\xff\xff\xff\xffa"))
	f.Add([]byte("\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, packed []byte) {
		values, err := service.BigEndian.Unpack(packed)
		if err == nil && !bytes.Equal(service.BigEndian.Pack(values), packed) {
			t.Errorf("%q was read as %q", packed, values)
		}
	})
}
