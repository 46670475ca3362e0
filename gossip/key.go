package gossip

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	// keyPrefix starts a key in text form and carries the form's version.
	keyPrefix     = "meshrti1-"
	minPassphrase = 16
	// passphraseRounds slows guessing, and is paid at each start of a peer.
	passphraseRounds = 20_000
)

// ShowKey returns the key that these settings lead to, in the form that Settings.Key takes.
// If no key is set and none is stored, it makes one.
func (s Settings) ShowKey() (string, error) {
	chosen, err := s.gather()
	if err != nil {
		return "", err
	}
	key, err := resolveKey(chosen["key"])
	if err != nil {
		return "", err
	}
	return formatKey(key), nil
}

func formatKey(key [32]byte) string { return keyPrefix + hex.EncodeToString(key[:]) }

func resolveKey(value setting) ([32]byte, error) {
	if value.text == "" {
		var err error
		value, err = storedKey()
		if err != nil {
			return [32]byte{}, fmt.Errorf("no key is set and none can be kept in the user's config folder (%w); "+
				"set MESHRTI_KEY to a passphrase of at least %d characters", err, minPassphrase)
		}
	}
	key, err := parseKey(strings.TrimSpace(value.text))
	if err != nil {
		return [32]byte{}, value.wrap(err)
	}
	return [32]byte(key), nil
}

var (
	// A key is the same without its prefix, which a double click leaves out of a copy.
	wholeKey = regexp.MustCompile(`(?i)^(?:` + keyPrefix + `)?([0-9a-f]{64})$`)
	// Taken for a passphrase, a badly copied key would keep this peer apart from the others.
	damagedKey = regexp.MustCompile(`(?i)` + keyPrefix + `|^(meshrti\d+|[eshrti]*1?)-[0-9a-f]{64}$`)
)

// parseKey keeps text out of its errors, since they are logged.
func parseKey(text string) ([]byte, error) {
	parts := wholeKey.FindStringSubmatch(text)
	if parts != nil {
		return hex.DecodeString(parts[1])
	}
	if damagedKey.MatchString(text) {
		return nil, fmt.Errorf("the key is damaged: it must be %s and 64 hexadecimal digits, with no quotes or other text",
			keyPrefix)
	}
	if utf8.RuneCountInString(text) < minPassphrase {
		return nil, fmt.Errorf("the key is too short: use the output of `meshrti key` or a passphrase of at least %d characters",
			minPassphrase)
	}
	return pbkdf2.Key(sha256.New, normalize(text), []byte("meshrti passphrase"), passphraseRounds, 32)
}

func storedKey() (setting, error) {
	dir, err := configFolder()
	if err != nil {
		return setting{}, err
	}
	path := filepath.Join(dir, "key")
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = makeKey(path)
		if err == nil {
			text, err = readText(path)
		}
	}
	return setting{text: text, origin: path}, err
}

// makeKey links a complete file into place. Of many processes that try at once,
// one succeeds, and none can read half a key.
func makeKey(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".key-*") // mode 0600
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	var key [32]byte
	_, _ = rand.Read(key[:]) // This never fails.
	_, writeErr := fmt.Fprintln(draft, formatKey(key))
	syncErr := draft.Sync()
	closeErr := draft.Close()
	err = errors.Join(writeErr, syncErr, closeErr)
	if err != nil {
		return err
	}

	err = os.Link(draft.Name(), path)
	if errors.Is(err, fs.ErrExist) {
		return nil // Another process was first, and its key counts.
	}
	return err
}
