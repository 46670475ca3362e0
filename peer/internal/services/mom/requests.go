package mom

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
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
	if o.isAboutFederation() {
		answers = federationAnswers
	}
	answer, known := answers[o.Class.Name]
	if known {
		answer(p, o)
	}
	return known
}

var federateAnswers = map[string]func(*Part, *Order){
	"HLAsetTiming":                        (*Part).setTiming,
	"HLArequestPublications":              (*Part).reportPublications,
	"HLArequestSubscriptions":             (*Part).reportSubscriptions,
	"HLArequestObjectInstanceInformation": (*Part).reportObject,
	"HLArequestFOMmoduleData":             reportModule("HLAfederate.HLAreport.HLAreportFOMmoduleData"),

	"HLArequestObjectInstancesThatCanBeDeleted": reportCensus(deletable),
	"HLArequestObjectInstancesUpdated":          reportCensus(updated),
	"HLArequestObjectInstancesReflected":        reportCensus(reflected),

	"HLArequestUpdatesSent":                  reportTraffic("HLAupdateCounts", traffic.UpdatesSent),
	"HLArequestReflectionsReceived":          reportTraffic("HLAreflectCounts", traffic.Reflections),
	"HLArequestInteractionsSent":             reportTraffic("HLAinteractionCounts", traffic.InteractionsSent),
	"HLArequestInteractionsReceived":         reportTraffic("HLAinteractionCounts", traffic.InteractionsReceived),
	"HLArequestDirectedInteractionsSent":     reportTraffic("HLAinteractionCounts", traffic.DirectedSent),
	"HLArequestDirectedInteractionsReceived": reportTraffic("HLAinteractionCounts", traffic.DirectedReceived),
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
	seconds := o.Number("HLAreportPeriod", 0, math.MaxInt32)
	if o.fault != nil {
		return
	}
	p.period = time.Duration(seconds) * time.Second
	p.reportAt = p.scheduler.Now()
}

func (p *Part) setAutoProvide(o *Order) {
	on := o.Flag("HLAautoProvide")
	if o.fault != nil {
		return
	}
	p.in.Advisories.SetAutoProvide(on)
}

// answerName returns the name of the report that answers a request for counts.
func answerName(o *Order) string { return strings.Replace(o.Class.Name, "HLArequest", "HLAreport", 1) }

func reportCensus(counted func(*Part, *objects.Object) bool) func(*Part, *Order) {
	return func(p *Part, o *Order) {
		p.report(answerName(o), fields{"HLAobjectInstanceCounts": counts(p.census(counted))})
	}
}

func reportTraffic(parameter string, measure traffic.Measure) func(*Part, *Order) {
	return func(p *Part, o *Order) {
		for _, transportation := range []omt.Transportation{omt.Reliable, omt.BestEffort} {
			encoded := text(transportation.String())
			if measure == traffic.DirectedSent || measure == traffic.DirectedReceived {
				// The 2025 edition, which added these reports, gives a handle in place of a name.
				encoded = EncodeHandle(uint32(transportation))
			}
			byClass := p.in.Traffic.ByClass(measure, transportation)
			p.report(answerName(o), fields{"HLAtransportation": encoded, parameter: counts(byClass)})
		}
	}
}

func reportModule(name string) func(*Part, *Order) {
	return func(p *Part, o *Order) {
		modules := p.fom.Model().Modules
		index := o.Number("HLAFOMmoduleIndicator", 0, int32(len(modules))-1)
		if o.fault != nil {
			return
		}
		p.report(name, fields{"HLAFOMmoduleIndicator": count(int(index)), "HLAFOMmoduleData": text(modules[index].Text())})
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
		published := p.in.Declarations.Publication(class.Handle)
		handle := EncodeHandle(class.Handle)
		if len(published.Attributes) > 0 {
			classes = append(classes, fields{"HLAobjectClass": handle, "HLAattributeList": EncodeHandles(published.Attributes)})
		}
		if len(published.Directed) > 0 {
			list := EncodeHandles(published.Directed)
			directed = append(directed, fields{"HLAobjectClass": handle, "HLAinteractionClassList": list})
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

// subscription is a class, and the terms on which some of its members are subscribed to.
type subscription struct {
	kind   declaration.Kind
	class  uint32
	active uint8
	rate   float64
}

func (a subscription) compare(b subscription) int {
	return cmp.Or(
		cmp.Compare(a.kind, b.kind),
		cmp.Compare(a.class, b.class),
		cmp.Compare(a.active, b.active),
		cmp.Compare(a.rate, b.rate),
	)
}

// subscriptions returns the members in each of this federate's subscriptions. One in several regions is listed once.
func (p *Part) subscriptions() map[subscription][]uint32 {
	declarations := p.in.Declarations
	lists := map[subscription][]uint32{}
	listed := map[declaration.Topic]bool{}
	declarations.EachSubscription(func(topic declaration.Topic, _ *declaration.Area, _ declaration.Terms) {
		if listed[topic] {
			return
		}
		listed[topic] = true
		active := declarations.Interest(p.roster.Self().Slot, topic).Active()
		s := subscription{kind: topic.Kind, class: topic.Class, active: encoding.Bit(active), rate: declarations.OwnRate(topic)}
		lists[s] = append(lists[s], topic.Member)
	})
	return lists
}

func (p *Part) reportSubscriptions(*Order) {
	lists := p.subscriptions()
	var interactions []entry
	var classes, directed []fields
	for _, s := range slices.SortedFunc(maps.Keys(lists), subscription.compare) {
		class := EncodeHandle(s.class)
		list := EncodeHandles(lists[s])
		switch s.kind {
		case declaration.Interaction:
			interactions = append(interactions, entry{handle: handleBytes(s.class), number: int32(s.active)})
		case declaration.Directed:
			directed = append(directed, fields{"HLAobjectClass": class, "HLAinteractionClassList": list})
		default:
			rate := cmp.Or(advisory.RateName(p.fom.Model(), s.rate), "HLAdefault")
			classes = append(classes, fields{
				"HLAobjectClass":   class,
				"HLAattributeList": list,
				"HLAactive":        count(s.active),
				"HLAmaxUpdateRate": text(rate),
			})
		}
	}

	p.report("HLAreportInteractionSubscription", fields{"HLAinteractionClassList": entries(interactions)})
	p.reportEach("HLAreportObjectClassSubscription", classes)
	p.reportEach("HLAreportDirectedInteractionSubscription", directed)
}

func (p *Part) reportObject(o *Order) {
	handle := Parameter(o, "HLAobjectInstance", DecodeHandle[hla.ObjectInstanceHandle])
	if o.fault != nil {
		return
	}

	given := fields{
		"HLAobjectInstance":             EncodeHandle(handle),
		"HLAownedInstanceAttributeList": EncodeHandles[omt.AttributeHandle](nil),
	}
	object, err := p.in.Objects.Known(handle)
	if err == nil {
		given["HLAownedInstanceAttributeList"] = EncodeHandles(object.Holdings.Of(p.roster.Self().Handle))
		given["HLAregisteredClass"] = EncodeHandle(object.Class)
		given["HLAknownClass"] = EncodeHandle(object.Known)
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
	if o.fault != nil {
		return
	}

	var statuses []entry
	all, awaited := p.in.Points.Federates(name)
	for _, federate := range all {
		status := entry{handle: handleBytes(federate), number: waitingForRest}
		if slices.Contains(awaited, federate) {
			status.number = movingToPoint
		}
		statuses = append(statuses, status)
	}
	p.report("HLAreportSynchronizationPointStatus", fields{
		"HLAsyncPointName":      text(name),
		"HLAsyncPointFederates": entries(statuses),
	})
}
