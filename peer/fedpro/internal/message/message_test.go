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
		in := new(message.Decoder).Read(got)
		read := in.Message(1).Message(2).Bytes(3)
		err := in.Err()
		if !bytes.Equal(got, want) || !bytes.Equal(read, value) || err != nil {
			t.Errorf("%d bytes: wrote %d, want %d; read %d, %v", size, len(got), len(want), len(read), err)
		}
	}
}

func TestReader(t *testing.T) {
	var w message.Writer
	w.Uint(2, 1).Double(9, 1).Text(1, "a").Uint(2, 5).Text(1, "b").Begin(4)
	in := new(message.Decoder).Read(w.Finish())

	each := ""
	for element := range in.Each(1) {
		each += string(element.Data())
	}
	if each != "ab" {
		t.Errorf("the repeated field has %q", each)
	}
	if in.Uint(2) != 5 || in.Text(1) != "b" {
		t.Errorf("the last values are %d and %q", in.Uint(2), in.Text(1))
	}
	if in.Bool(3) || in.Message(3).Data() != nil {
		t.Error("an absent field has a value")
	}
	if in.Message(4).Data() == nil {
		t.Error("an empty message reads as absent")
	}
	if in.Err() != nil {
		t.Error(in.Err())
	}
}

func TestMalformedFieldIsAnError(t *testing.T) {
	var decoder message.Decoder
	for _, bad := range []string{"0a05", "0a", "80", "0801", "00", "0c"} {
		data, _ := hex.DecodeString(bad)
		in := decoder.Read(data)
		got := in.Bytes(1)
		if got != nil || !errors.Is(in.Err(), message.ErrMalformed) {
			t.Errorf("%s gave %x and the error %v", bad, got, in.Err())
		}

		outer := decoder.Read(new(message.Writer).Bytes(2, data).Text(3, "sound").Finish())
		if outer.Err() != nil {
			t.Errorf("the fault in %s outlasts its message", bad)
		}
		outer.Message(2).Bytes(1)
		if outer.Text(3) != "sound" || !errors.Is(outer.Err(), message.ErrMalformed) {
			t.Errorf("%s within a message gave the error %v", bad, outer.Err())
		}
	}
}
