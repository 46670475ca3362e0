package message_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

func TestWriterLayout(t *testing.T) {
	var w message.Writer
	got := w.Begin(63).Begin(1).Bytes(1, []byte{7}).End().Text(2, "a\xff").Bool(3, true).Uint(4, 300).Double(5, 1).Finish()
	const want = "fa0319" + "0a030a0107" + "120461efbfbd" + "1801" + "20ac02" + "29000000000000f03f"
	if hex.EncodeToString(got) != want {
		t.Errorf("got %x, want %s", got, want)
	}
}

func TestLongMessagesNest(t *testing.T) {
	var w message.Writer
	for _, size := range []int{0, 123, 124, 125, 126, 127, 128, 1023, 1024, 16376, 16378, 16380, 16383, 16384, 2<<20 - 5, 3 << 20} {
		value := bytes.Repeat([]byte{9}, size)
		inner := protowire.AppendBytes([]byte{0x1a}, value)
		want := protowire.AppendBytes([]byte{0x0a}, protowire.AppendBytes([]byte{0x12}, inner))
		got := w.Reset().Begin(1).Begin(2).Bytes(3, value).Finish()
		var read []byte
		err := message.Read(got, func(r message.Reader) error {
			read = r.Message(1).Message(2).Bytes(3)
			return nil
		})
		if !bytes.Equal(got, want) || !bytes.Equal(read, value) || err != nil {
			t.Errorf("%d bytes: wrote %d, want %d; read %d, %v", size, len(got), len(want), len(read), err)
		}
	}
}

func TestReader(t *testing.T) {
	var w message.Writer
	err := message.Read(w.Uint(2, 1).Double(9, 1).Text(1, "a").Uint(2, 5).Text(1, "b").Begin(4).Finish(), func(r message.Reader) error {
		each := ""
		for element := range r.Each(1) {
			each += string(element.Data())
		}
		if r.Uint(2) != 5 || r.Text(1) != "b" || each != "ab" || r.Bool(3) || r.Message(3).Data() != nil || r.Message(4).Data() == nil {
			t.Errorf("read %d, %q and %q", r.Uint(2), r.Text(1), each)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestMalformedFieldEndsTheRead(t *testing.T) {
	for _, bad := range []string{"0a05", "0a", "80", "0801", "00", "0c"} {
		data, _ := hex.DecodeString(bad)
		err := message.Read(data, func(r message.Reader) error {
			t.Errorf("%s gave %x", bad, r.Bytes(1))
			return nil
		})
		if !errors.Is(err, message.ErrMalformed) {
			t.Errorf("%s: %v", bad, err)
		}
	}
}
