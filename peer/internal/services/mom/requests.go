package mom

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/advisory"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/traffic"
)

// Answer carries out an order that needs no service of the federate's, and reports whether it was one.
// An order with a Fault has had no effect.
func (p *Part) Answer(o *Order) bool {
	answers := federateAnswers
	if o.AboutFederation() {
		answers = federationAnswers
	}
	answer, known := answers[o.Class.Name]
	if known {
		answer(p, o)
	}
	return known
}

var federateAnswers = map[string]func(*Part, *Order){
	"HLAsetTiming":                              (*Part).setTiming,
	"HLArequestPublications":                    (*Part).reportPublications,
	"HLArequestSubscriptions":                   (*Part).reportSubscriptions,
	"HLArequestObjectInstanceInformation":       (*Part).reportObject,
	"HLArequestObjectInstancesThatCanBeDeleted": reportCensus("HLAreportObjectInstancesThatCanBeDeleted", deletable),
	"HLArequestObjectInstancesUpdated":          reportCensus("HLAreportObjectInstancesUpdated", updated),
	"HLArequestObjectInstancesReflected":        reportCensus("HLAreportObjectInstancesReflected", reflected),
	"HLArequestUpdatesSent":                     reportTraffic("HLAreportUpdatesSent", "HLAupdateCounts", traffic.UpdatesSent),
	"HLArequestReflectionsReceived":             reportTraffic("HLAreportReflectionsReceived", "HLAreflectCounts", traffic.Reflections),
	"HLArequestInteractionsSent":                reportTraffic("HLAreportInteractionsSent", "HLAinteractionCounts", traffic.InteractionsSent),
	"HLArequestInteractionsReceived":            reportTraffic("HLAreportInteractionsReceived", "HLAinteractionCounts", traffic.InteractionsReceived),
	"HLArequestDirectedInteractionsSent":        reportTraffic("HLAreportDirectedInteractionsSent", "HLAinteractionCounts", traffic.DirectedSent),
	"HLArequestDirectedInteractionsReceived":    reportTraffic("HLAreportDirectedInteractionsReceived", "HLAinteractionCounts", traffic.DirectedReceived),
	"HLArequestFOMmoduleData":                   reportModule("HLAfederate.HLAreport.HLAreportFOMmoduleData"),
}

var federationAnswers = map[string]func(*Part, *Order){
	"HLAsetSwitches":                       (*Part).setAutoProvide,
	"HLArequestSynchronizationPoints":      (*Part).reportPoints,
	"HLArequestSynchronizationPointStatus": (*Part).reportPoint,
	"HLArequestFOMmoduleData":              reportModule("HLAfederation.HLAreport.HLAreportFOMmoduleData"),
	"HLArequestMIMdata": func(p *Part, _ *Order) {
		p.report("HLAreportMIMdata", fields{"HLAMIMdata": text(omt.Standard().XML())})
	},
}

func (p *Part) setTiming(o *Order) {
	if seconds := o.Number("HLAreportPeriod", 0, math.MaxInt32); o.fault == nil {
		p.period, p.reportAt = time.Duration(seconds)*time.Second, p.scheduler.Now()
	}
}

func (p *Part) setAutoProvide(o *Order) {
	if on := o.Flag("HLAautoProvide"); o.fault == nil {
		p.in.Advisories.SetAutoProvide(on)
	}
}

func reportCensus(name string, has func(*Part, *objects.Object) bool) func(*Part, *Order) {
	return func(p *Part, _ *Order) { p.report(name, fields{"HLAobjectInstanceCounts": counts(p.census(has))}) }
}

func reportTraffic(name, parameter string, m traffic.Measure) func(*Part, *Order) {
	return func(p *Part, _ *Order) {
		for _, t := range []omt.Transportation{omt.Reliable, omt.BestEffort} {
			transportation := text(t.String())
			if m == traffic.DirectedSent || m == traffic.DirectedReceived {
				transportation = EncodeHandle(uint32(t)) // as the 2025 edition, which added these, has it
			}
			p.report(name, fields{"HLAtransportation": transportation, parameter: counts(p.in.Traffic.ByClass(m, t))})
		}
	}
}

func reportModule(name string) func(*Part, *Order) {
	return func(p *Part, o *Order) {
		modules := p.fom.Model().Modules
		if i := o.Number("HLAFOMmoduleIndicator", 0, int32(len(modules))-1); o.fault == nil {
			p.report(name, fields{"HLAFOMmoduleIndicator": count(int(i)), "HLAFOMmoduleData": text(modules[i].Text())})
		}
	}
}

// reportEach sends a series of reports, each of which says how many there are. An empty series is one report.
func (p *Part) reportEach(name string, series []fields) {
	if len(series) == 0 {
		p.report(name, fields{"HLAnumberOfClasses": count(0)})
	}
	for _, given := range series {
		given["HLAnumberOfClasses"] = count(len(series))
		p.report(name, given)
	}
}

func (p *Part) reportPublications(*Order) {
	var classes, directed []fields
	for _, class := range p.fom.Model().ObjectClasses {
		pub := p.in.Declarations.Publication(class.Handle)
		if len(pub.Attributes) > 0 {
			classes = append(classes, fields{"HLAobjectClass": EncodeHandle(class.Handle), "HLAattributeList": EncodeHandles(pub.Attributes)})
		}
		if len(pub.Directed) > 0 {
			directed = append(directed, fields{"HLAobjectClass": EncodeHandle(class.Handle), "HLAinteractionClassList": EncodeHandles(pub.Directed)})
		}
	}
	var interactions []omt.InteractionClassHandle
	for _, class := range p.fom.Model().InteractionClasses {
		if p.in.Declarations.InteractionTerms(class).Published {
			interactions = append(interactions, class.Handle)
		}
	}
	p.report("HLAreportInteractionPublication", fields{"HLAinteractionClassList": EncodeHandles(interactions)})
	p.reportEach("HLAreportObjectClassPublication", classes)
	p.reportEach("HLAreportDirectedInteractionPublication", directed)
}

// subscription is the members of a class that are subscribed to on the same terms.
type subscription struct {
	kind   declaration.Kind
	class  uint32
	active uint8
	rate   float64
}

func (p *Part) reportSubscriptions(*Order) {
	d := p.in.Declarations
	lists := map[subscription][]uint32{}
	listed := map[declaration.Topic]bool{}
	d.EachSubscription(func(t declaration.Topic, _ *declaration.Area, _ declaration.Terms) {
		s := subscription{t.Kind, t.Class, encoding.Bit(d.Interest(p.roster.Self().Slot, t).Active()), d.OwnRate(t)}
		if !listed[t] {
			listed[t] = true
			lists[s] = append(lists[s], t.Member)
		}
	})
	var interactions []entry
	var classes, directed []fields
	for _, s := range slices.SortedFunc(maps.Keys(lists), func(a, b subscription) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.class, b.class), cmp.Compare(a.active, b.active), cmp.Compare(a.rate, b.rate))
	}) {
		class := EncodeHandle(s.class)
		list := EncodeHandles(lists[s])
		switch s.kind {
		case declaration.Interaction:
			interactions = append(interactions, entry{handleBytes(s.class), int32(s.active)})
		case declaration.Directed:
			directed = append(directed, fields{"HLAobjectClass": class, "HLAinteractionClassList": list})
		default:
			rate := cmp.Or(advisory.RateName(p.fom.Model(), s.rate), "HLAdefault")
			classes = append(classes, fields{"HLAobjectClass": class, "HLAattributeList": list, "HLAactive": count(s.active), "HLAmaxUpdateRate": text(rate)})
		}
	}
	p.report("HLAreportInteractionSubscription", fields{"HLAinteractionClassList": entries(interactions)})
	p.reportEach("HLAreportObjectClassSubscription", classes)
	p.reportEach("HLAreportDirectedInteractionSubscription", directed)
}

func (p *Part) reportObject(o *Order) {
	h := Parameter(o, "HLAobjectInstance", DecodeHandle[hla.ObjectInstanceHandle])
	if o.fault != nil {
		return
	}
	given := fields{"HLAobjectInstance": EncodeHandle(h), "HLAownedInstanceAttributeList": EncodeHandles[omt.AttributeHandle](nil)}
	if object, err := p.in.Objects.Known(h); err == nil {
		given["HLAownedInstanceAttributeList"] = EncodeHandles(object.Holdings.Of(p.roster.Self().Handle))
		given["HLAregisteredClass"], given["HLAknownClass"] = EncodeHandle(object.Class), EncodeHandle(object.Known)
	}
	p.report("HLAreportObjectInstanceInformation", given)
}

func (p *Part) reportPoints(*Order) {
	var labels []string
	p.in.Points.Each(func(label string, _, _ []hla.FederateHandle) { labels = append(labels, label) })
	p.report("HLAreportSynchronizationPoints", fields{"HLAsyncPoints": texts(labels)})
}

func (p *Part) reportPoint(o *Order) {
	const movingToPoint, waitingForRest = 2, 3
	name := Parameter(o, "HLAsyncPointName", encoding.UnicodeString.Decode)
	var statuses []entry
	set, awaited := p.in.Points.Federates(name)
	for _, h := range set {
		if slices.Contains(awaited, h) {
			statuses = append(statuses, entry{handleBytes(h), movingToPoint})
		} else {
			statuses = append(statuses, entry{handleBytes(h), waitingForRest})
		}
	}
	if o.fault == nil {
		p.report("HLAreportSynchronizationPointStatus", fields{"HLAsyncPointName": text(name), "HLAsyncPointFederates": entries(statuses)})
	}
}
