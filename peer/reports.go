package peer

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/mom"
)

// reportIfJoined reports a service that needs no membership and has ended with err, if this peer is a federate now.
func (p *Peer) reportIfJoined(report mom.Report, err error) {
	_ = p.core.Query(report, func(*core.Execution) error { return err }) // The caller has err already.
}

// describeSendOptions returns the regions if there are any, the tag, and the time if there is one.
func describeSendOptions(options []SendOption) []string {
	var described []string
	if hasInRegions(options) {
		described = mom.Describe(regionsOf(options))
	}
	merged := mergeSendOptions(options)
	described = append(described, mom.Describe(merged.Tag)...)
	if merged.Time.IsSet() {
		described = append(described, mom.Describe(merged.Time)...)
	}
	return described
}

func hasInRegions(options []SendOption) bool { return len(regionsOf(options)) > 0 }

// describeSubscribeOptions returns whether a subscription is active, and its update rate if it has one.
func describeSubscribeOptions(options []SubscribeOption) []string {
	merged := mergeSubscribeOptions(options)
	if merged.rate == "" {
		return mom.Describe(!merged.passive)
	}
	return mom.Describe(!merged.passive, merged.rate)
}

// designators returns the names of FOM modules.
func designators(files []string, modules []*omt.Module) []string {
	names := slices.Clone(files)
	for _, module := range modules {
		if module != nil {
			names = append(names, module.Name)
		}
	}
	return names
}
