package realtime

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/meshrti/meshrti/peer"
)

const maxFileSize = 1 << 20

// duration needs a unit: a bare number would pass for nanoseconds.
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = duration(parsed)
	return err
}

// ReadPolicies reads a TOML file with one [[policy]] table for each, for Peer.SetPolicies.
func ReadPolicies(path string) ([]peer.Policy, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	decoded := transform.NewReader(f, unicode.BOMOverride(encoding.Nop.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s is %w: the limit is %d bytes", path, peer.ErrTooLarge, maxFileSize)
	}

	var file struct {
		Policy []struct {
			Class, Attribute   string
			Deadline, Lifespan duration
			KeepLatest         bool     `toml:"keep_latest"`
			LastValues         bool     `toml:"last_values"`
			LatencyBudget      duration `toml:"latency_budget"`
			Priority           bool
		}
	}
	meta, err := toml.Decode(string(text), &file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return nil, fmt.Errorf("%s: unknown key %q", path, unknown[0].String())
	}

	policies := make([]peer.Policy, len(file.Policy))
	for i, p := range file.Policy {
		policies[i] = peer.Policy{
			Class:         p.Class,
			Attribute:     p.Attribute,
			Deadline:      time.Duration(p.Deadline),
			Lifespan:      time.Duration(p.Lifespan),
			KeepLatest:    p.KeepLatest,
			LastValues:    p.LastValues,
			LatencyBudget: time.Duration(p.LatencyBudget),
			Priority:      p.Priority,
		}
	}
	return policies, nil
}
