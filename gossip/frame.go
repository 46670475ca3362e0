package gossip

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
)

// After its handshake a watch connection carries sealed frames of one size:
//
//	kind(1) execution(8) member(4) stamp(8) tag(16)
//
// The top bit of the kind marks a notice.
const (
	frameSize = 37
	noticeBit = 0x80
)

type frameKind uint8

const (
	// frameReady ends the handshake. Every notice that its sender ever posted to the receiver came before it.
	frameReady frameKind = iota + 1
	// frameReadyWithGaps replaces frameReady if its sender may have forgotten a notice.
	frameReadyWithGaps
	frameNote
	// frameRead gives a note back, to show that the process has read it.
	frameRead
	frameHeartbeat
	// frameRelease says that its sender lives on, although the connection is about to end.
	frameRelease
)

type frame struct {
	kind frameKind
	note Note
}

var errBadFrame = errors.New("a frame cannot be opened")

// frameCipher seals or opens the frames of one direction of one connection. Its key is
// used nowhere else and its nonce counts the frames, so none can be replayed or left out.
type frameCipher struct {
	aead  cipher.AEAD
	count uint64
}

// frameCiphers derives the keys of a connection from its handshake, which has a challenge from each side.
func (n *Node) frameCiphers(call, reply []byte) (fromDialler, fromListener frameCipher, err error) {
	const keySize = 32
	handshake := slices.Concat(call, reply)
	keys, err := hkdf.Key(sha256.New, n.detector.secret[:], handshake, "meshrti gossip frames", 2*keySize)
	if err != nil {
		return fromDialler, fromListener, err
	}
	fromDialler, diallerErr := newFrameCipher(keys[:keySize])
	fromListener, listenerErr := newFrameCipher(keys[keySize:])
	return fromDialler, fromListener, errors.Join(diallerErr, listenerErr)
}

func newFrameCipher(key []byte) (frameCipher, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return frameCipher{}, err
	}
	aead, err := cipher.NewGCM(block)
	return frameCipher{aead: aead}, err
}

// nextNonce returns four zero bytes and the number of the next frame.
func (c *frameCipher) nextNonce() []byte {
	c.count++
	return binary.BigEndian.AppendUint64(make([]byte, 4, 12), c.count)
}

// seal appends the frame to out.
func (c *frameCipher) seal(out []byte, f frame) []byte {
	plain := []byte{byte(f.kind)}
	if f.note.Notice {
		plain[0] |= noticeBit
	}
	plain = binary.BigEndian.AppendUint64(plain, f.note.Execution)
	plain = binary.BigEndian.AppendUint32(plain, f.note.Member)
	plain = binary.BigEndian.AppendUint64(plain, f.note.Stamp)
	nonce := c.nextNonce()
	return c.aead.Seal(out, nonce, plain, nil)
}

func (c *frameCipher) open(sealed [frameSize]byte) (frame, error) {
	nonce := c.nextNonce()
	plain, err := c.aead.Open(nil, nonce, sealed[:], nil)
	if err != nil {
		return frame{}, errBadFrame
	}
	note := Note{
		Execution: binary.BigEndian.Uint64(plain[1:]),
		Member:    binary.BigEndian.Uint32(plain[9:]),
		Stamp:     binary.BigEndian.Uint64(plain[13:]),
		Notice:    plain[0]&noticeBit != 0,
	}
	return frame{kind: frameKind(plain[0] &^ noticeBit), note: note}, nil
}
