package gossip

import (
	"net/netip"
	"time"
)

// SetRenewalGap must come before the first Start.
func SetRenewalGap(gap time.Duration) { renewalGap = gap }

// Answer returns a beacon in which a peer of cfg's domain gives its addresses.
func Answer(cfg Config, id, sequence uint64, addr netip.AddrPort) ([]byte, error) {
	keys, err := deriveKeys(cfg.Key, cfg.Domain)
	if err != nil {
		return nil, err
	}
	from := contact{id: id, data: addr, gossip: addr}
	return keys.seal(beacon{from: from, kind: answer, sequence: sequence}), nil
}
