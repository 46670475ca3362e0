package gossip

import "testing"

func TestAFrameOpensOnlyOnceAndOnlyInItsPlace(t *testing.T) {
	var n Node
	ciphers := func(reply string) (fromDialler, fromListener frameCipher) {
		fromDialler, fromListener, err := n.frameCiphers([]byte("call"), []byte(reply))
		if err != nil {
			t.Fatal(err)
		}
		return fromDialler, fromListener
	}
	sent := frame{kind: frameNote, note: Note{Execution: 1 << 63, Member: 1 << 31, Stamp: 9, Notice: true}}
	sender, _ := ciphers("reply")
	first := [frameSize]byte(sender.seal(nil, sent))
	second := [frameSize]byte(sender.seal(nil, sent))

	receiver, otherDirection := ciphers("reply")
	early, _ := ciphers("reply")
	otherConnection, _ := ciphers("another reply")
	if got, err := receiver.open(first); got != sent || err != nil {
		t.Errorf("got %v, %v; want %v", got, err, sent)
	}
	for name, c := range map[string]struct {
		cipher frameCipher
		sealed [frameSize]byte
	}{
		"again":                  {receiver, first},
		"early":                  {early, second},
		"in the other direction": {otherDirection, first},
		"on another connection":  {otherConnection, first},
	} {
		if _, err := c.cipher.open(c.sealed); err == nil {
			t.Errorf("a frame opened %s", name)
		}
	}
}
