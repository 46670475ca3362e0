package wire

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"

	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer/host"
)

// Version leads every nonce. It is that of the beacons, so that a peer which gossip finds can also be understood.
const Version = gossip.WireVersion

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
	id   host.ID
	aead cipher.AEAD
	// count is the nonce of the latest datagram, as it is sent. The cipher's nonce is four zeros and then that.
	count uint64
	nonce [12]byte
}

// NewSeal derives the key of peer id.
func NewSeal(secret [32]byte, domain string, id host.ID) *Seal {
	const keySize = 16
	salt := binary.BigEndian.AppendUint64(nil, uint64(id))
	key := must(hkdf.Key(sha256.New, secret[:], salt, "meshrti data "+domain, keySize))
	block := must(aes.NewCipher(key))
	aead := must(cipher.NewGCM(block))
	return &Seal{id: id, aead: aead, count: Version << 56}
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
	bundle = append(bundle, head...)
	bundle = append(bundle, body...)
	binary.BigEndian.PutUint64(s.nonce[4:], s.count)
	return s.aead.Seal(bundle[:start], s.nonce[:], bundle[start:], nil)
}

// Header returns who a datagram claims to be from, and its nonce.
func Header(datagram []byte) (sender host.ID, nonce uint64, ok bool) {
	if len(datagram) <= Overhead || datagram[8] != Version {
		return 0, 0, false
	}
	sender = host.ID(binary.BigEndian.Uint64(datagram))
	nonce = binary.BigEndian.Uint64(datagram[8:])
	return sender, nonce, true
}

// Open checks and decrypts, in place, a datagram that Header accepted.
func (s *Seal) Open(datagram []byte) (content []byte, ok bool) {
	copy(s.nonce[4:], datagram[8:headerSize])
	sealed := datagram[headerSize:]
	content, err := s.aead.Open(sealed[:0], s.nonce[:], sealed, nil)
	return content, err == nil
}
