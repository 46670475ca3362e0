package peer

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/peer/internal/services/messages"
)

// SendOption adds to an update, an interaction or a deletion.
type SendOption struct{ options messages.Options }

// At gives a timestamp. The message goes in timestamp order if the FOM says so and the federate regulates.
func At(t Time) SendOption { return SendOption{messages.Options{Time: t}} }

// Tag gives the standard's user-supplied tag.
func Tag(tag []byte) SendOption { return SendOption{messages.Options{Tag: tag}} }

// InRegions sends an interaction only to the federates whose subscriptions overlap one of the regions.
// If it is given several times, all its regions count. Any other send refuses it with ErrInvalidRegionContext:
// updates go in the regions that are associated with their attributes.
func InRegions(regions ...RegionHandle) SendOption {
	return SendOption{messages.Options{Regions: regions}}
}

// mergeSendOptions keeps the last option of each kind. It is small enough to be inlined,
// which spares a send the copying of its result.
func mergeSendOptions(options []SendOption) (merged messages.Options) {
	for i := range options {
		switch option := &options[i].options; {
		case option.Time.IsSet():
			merged.Time = option.Time
		case option.Tag != nil:
			merged.Tag = option.Tag
		case option.Regions != nil:
			merged.Regions = option.Regions
		}
	}
	return merged
}

// regionsOf returns the regions of every InRegions. It copies them only if there are several.
func regionsOf(options []SendOption) (regions []RegionHandle) {
	for i := range options {
		more := options[i].options.Regions
		if regions == nil {
			regions = more
		} else if more != nil {
			regions = slices.Concat(regions, more)
		}
	}
	return regions
}

// SubscribeOption modifies a subscription. The zero value changes nothing.
type SubscribeOption struct {
	passive bool
	rate    string
}

// Passive subscribes without advising any publisher to start.
func Passive() SubscribeOption { return SubscribeOption{passive: true} }

// UpdateRate asks for best-effort updates no faster than the FOM's rate of that name. An interaction class refuses it.
func UpdateRate(name string) SubscribeOption { return SubscribeOption{rate: name} }

// activity returns the option for the standard's argument that says whether a subscription is active.
func activity(active bool) SubscribeOption { return SubscribeOption{passive: !active} }

func mergeSubscribeOptions(options []SubscribeOption) (merged SubscribeOption) {
	for _, option := range options {
		merged.passive = merged.passive || option.passive
		merged.rate = cmp.Or(option.rate, merged.rate)
	}
	return merged
}
