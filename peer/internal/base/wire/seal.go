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
	tagSize    = 16
	// Overhead is what sealing adds to a datagram.
	Overhead = headerSize + tagSize
)

// The first byte of a datagram's content says which part it is for.
const (
	ForContacts byte = iota + 1
	ForDirectory
	ForLink
	ForObserver
)

// Seal holds the key of one start of one peer. Its owner seals with it and the others open.
// Encrypt and Open change only their datagram, so several goroutines may call them at once.
type Seal struct {
	id   host.ID
	aead cipher.AEAD
	// count is the nonce of the latest datagram, as it is sent.
	count uint64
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

// Append adds to bundle one sealed datagram, whose content is head and then body.
func (s *Seal) Append(bundle, head, body []byte) []byte {
	start := len(bundle)
	bundle = s.AppendPlain(bundle, head, body)
	s.Encrypt(bundle[start:])
	return bundle
}

// AppendPlain is the first half of Append. The datagram has its nonce and its full size, but must not be sent before Encrypt.
func (s *Seal) AppendPlain(bundle, head, body []byte) []byte {
	s.count++
	bundle = binary.BigEndian.AppendUint64(bundle, uint64(s.id))
	bundle = binary.BigEndian.AppendUint64(bundle, s.count)
	bundle = append(bundle, head...)
	bundle = append(bundle, body...)
	return append(bundle, make([]byte, tagSize)...)
}

// Encrypt seals, in place, a datagram that AppendPlain made.
func (s *Seal) Encrypt(datagram []byte) {
	content := datagram[headerSize : len(datagram)-tagSize]
	nonce := borrowNonce(datagram)
	s.aead.Seal(content[:0], nonce, content, nil)
	s.restoreID(datagram)
}

// borrowNonce returns the cipher's nonce, which is four zeros and then that of the datagram. The zeros overwrite
// the end of the sender's identity until restoreID. A nonce in any other place would be allocated, or shared between goroutines.
func borrowNonce(datagram []byte) []byte {
	nonce := datagram[4:headerSize]
	clear(nonce[:4])
	return nonce
}

func (s *Seal) restoreID(datagram []byte) { binary.BigEndian.PutUint64(datagram, uint64(s.id)) }

// Header returns who a datagram claims to be from, and its nonce.
func Header(datagram []byte) (sender host.ID, nonce uint64, ok bool) {
	if len(datagram) <= Overhead || datagram[8] != Version {
		return 0, 0, false
	}
	sender = host.ID(binary.BigEndian.Uint64(datagram))
	nonce = binary.BigEndian.Uint64(datagram[8:])
	return sender, nonce, true
}

// Open checks and decrypts, in place, a datagram that Header found to be from the seal's owner.
func (s *Seal) Open(datagram []byte) (content []byte, ok bool) {
	sealed := datagram[headerSize:]
	nonce := borrowNonce(datagram)
	content, err := s.aead.Open(sealed[:0], nonce, sealed, nil)
	s.restoreID(datagram)
	return content, err == nil
}

// Content returns what Open did, given the datagram that it opened.
func Content(opened []byte) []byte { return opened[headerSize : len(opened)-tagSize] }
