package wire

import (
	"encoding/hex"
	"testing"
)

// The contents of datagrams are pinned in peer/testdata/wire. This pins the seal around them, and the derivation of its key.
func TestTheGoldenDatagramIsProducedAndRead(t *testing.T) {
	const (
		sender  = "0102030405060708"
		nonce   = "0200000000000001" // The version leads it.
		content = "556b69001ea75b611b"
		tag     = "4d4ac08da561067483fc96215a3bcb7c"
		golden  = sender + nonce + content + tag
		rule    = `Read "Adding to the wire" in docs/formats.md.`
	)
	newSeal := func() *Seal { return NewSeal([32]byte{1, 2, 3}, "lab", 0x0102030405060708) }

	produced := newSeal().Append(nil, []byte("head "), []byte("body"))
	if hex.EncodeToString(produced) != golden {
		t.Errorf("the datagram is %x, and was %s. %s", produced, golden, rule)
	}

	datagram := must(hex.DecodeString(golden))
	id, _, isOurs := Header(datagram)
	opened, isAuthentic := newSeal().Open(datagram)
	if !isOurs || id != 0x0102030405060708 || !isAuthentic || string(opened) != "head body" {
		t.Errorf("the golden datagram reads as %q from %x. %s", opened, id, rule)
	}
}
