package gossip

import "time"

// SetRenewalGap must come before the first Start.
func SetRenewalGap(gap time.Duration) { renewalGap = gap }
