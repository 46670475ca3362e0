package wire

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"

	"github.com/meshrti/meshrti/peer/host"
)

// Version is the wire format's version. It leads every nonce.
const Version = 2

// A datagram is the sender's identity, a nonce, the sealed content and a tag.
const (
	headerSize = 16
	// Overhead is what sealing adds to a datagram.
	Overhead = headerSize + 16
)

// The first byte of a datagram's content says which part it is for.
const (
	ForContacts byte = iota + 1
	ForDirectory
	ForLink
	ForObserver
)

// Seal holds the key of one start of one peer. Its owner seals with it and the others open.
type Seal struct {
	id    host.ID
	aead  cipher.AEAD
	count uint64
	nonce [12]byte
}

// NewSeal derives the key of peer id.
func NewSeal(secret [32]byte, domain string, id host.ID) *Seal {
	key := must(hkdf.Key(sha256.New, secret[:], binary.BigEndian.AppendUint64(nil, uint64(id)), "meshrti data "+domain, 16))
	return &Seal{id: id, aead: must(cipher.NewGCM(must(aes.NewCipher(key)))), count: Version << 56}
}

// must is for calls that fail only on a wrong key length.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Append adds to bundle one datagram, whose content is head and then body.
func (s *Seal) Append(bundle, head, body []byte) []byte {
	s.count++
	bundle = binary.BigEndian.AppendUint64(bundle, uint64(s.id))
	bundle = binary.BigEndian.AppendUint64(bundle, s.count)
	start := len(bundle)
	bundle = append(append(bundle, head...), body...)
	binary.BigEndian.PutUint64(s.nonce[4:], s.count)
	return s.aead.Seal(bundle[:start], s.nonce[:], bundle[start:], nil)
}

// Header returns who a datagram claims to be from, and its nonce.
func Header(datagram []byte) (sender host.ID, nonce uint64, ok bool) {
	if len(datagram) <= Overhead || datagram[8] != Version {
		return 0, 0, false
	}
	return host.ID(binary.BigEndian.Uint64(datagram)), binary.BigEndian.Uint64(datagram[8:]), true
}

// Open checks and decrypts, in place, a datagram that Header accepted.
func (s *Seal) Open(datagram []byte) (content []byte, ok bool) {
	copy(s.nonce[4:], datagram[8:headerSize])
	sealed := datagram[headerSize:]
	content, err := s.aead.Open(sealed[:0], s.nonce[:], sealed, nil)
	return content, err == nil
}

// windowWords makes the window wide enough for datagrams that wait in different sockets.
const windowWords = 512

// Window lets each nonce pass once.
type Window struct {
	floor, top uint64
	seen       [windowWords]uint64
}

// NewWindow returns a window that refuses floor and all below it.
func NewWindow(floor uint64) *Window { return &Window{floor: floor, top: floor} }

// Pass reports whether nonce is new, and remembers it.
func (w *Window) Pass(nonce uint64) bool {
	word := nonce / 64
	top := w.top / 64
	if nonce <= w.floor || word+windowWords <= top {
		return false
	}
	if nonce > w.top {
		for i := min(word-top, windowWords); i > 0; i-- {
			w.seen[(top+i)%windowWords] = 0
		}
		w.top = nonce
	}
	cell := &w.seen[word%windowWords]
	bit := uint64(1) << (nonce % 64)
	fresh := *cell&bit == 0
	*cell |= bit
	return fresh
}
