package declaration

import "github.com/meshrti/meshrti/peer/hla"

// SubscribesIn reports whether this federate subscribes to anything in one of its regions.
func (p *Part) SubscribesIn(region hla.RegionHandle) bool { return p.own.areas[region] != nil }
