package gossip

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
)

// keys holds what is derived from the shared key for one domain.
type keys struct {
	// domain is sent in clear. It does not depend on the key, so that a peer with another key is noticed.
	domain        [8]byte
	beacon, watch cipher.AEAD
	memberlist    []byte
}

func deriveKeys(secret [32]byte, domain string) (keys, error) {
	derive := func(purpose string) ([]byte, error) {
		return hkdf.Key(sha256.New, secret[:], []byte(domain), "meshrti gossip "+purpose, 32)
	}
	sealer := func(purpose string) (cipher.AEAD, error) {
		key, err := derive(purpose)
		if err != nil {
			return nil, err
		}
		block, err := aes.NewCipher(key)
		if err != nil {
			return nil, err
		}
		return cipher.NewGCMWithRandomNonce(block)
	}

	tag := sha256.Sum256([]byte("meshrti domain " + domain))
	k := keys{domain: [8]byte(tag[:])}
	var beaconErr, watchErr, memberlistErr error
	k.beacon, beaconErr = sealer("beacon")
	k.watch, watchErr = sealer("watch")
	k.memberlist, memberlistErr = derive("memberlist")
	return k, errors.Join(beaconErr, watchErr, memberlistErr)
}
