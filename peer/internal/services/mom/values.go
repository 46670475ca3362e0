package mom

import (
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/traffic"
)

// value is how an attribute gets its value. One that is not periodic is sent when it changes.
type value struct {
	periodic bool
	get      func(*Part) []byte
}

func changing(get func(*Part) []byte) value { return value{get: get} }
func periodic(get func(*Part) []byte) value { return value{periodic: true, get: get} }

func fixed(s string) value { return changing(func(*Part) []byte { return text(s) }) }

func flag(get func(*Part) bool) value {
	return changing(func(p *Part) []byte { return boolean(get(p)) })
}

func total(m traffic.Measure) value {
	return periodic(func(p *Part) []byte { return count(p.in.Traffic.Total(m)) })
}

// population is a periodic count of the known objects for which counted holds.
func population(counted func(*Part, *objects.Object) bool) value {
	return periodic(func(p *Part) []byte {
		var sum uint64
		for _, n := range p.census(counted) {
			sum += n
		}
		return count(sum)
	})
}

// census counts known objects, by the handle of their known class.
func (p *Part) census(counted func(*Part, *objects.Object) bool) []uint64 {
	byClass := make([]uint64, len(p.fom.Model().ObjectClasses)+1)
	p.in.Objects.Each(objects.Root, func(o *objects.Object) {
		if o.Told && counted(p, o) {
			byClass[o.Known]++
		}
	})
	return byClass
}

func deletable(p *Part, o *objects.Object) bool {
	return o.Holdings.Owner(omt.PrivilegeToDelete) == p.roster.Self().Handle
}

func updated(_ *Part, o *objects.Object) bool   { return o.WasUpdated() }
func reflected(_ *Part, o *objects.Object) bool { return o.WasReflected() }

// spent returns a time as an HLAmsec, and starts it afresh.
func spent(d *time.Duration) []byte {
	encoded := count(d.Milliseconds())
	*d = 0
	return encoded
}

func federateState(p *Part) []byte {
	const active, saving, restoring = 1, 3, 5
	progress := p.saves.Progress()
	switch {
	case progress.Saving:
		return count(saving)
	case progress.Restoring:
		return count(restoring)
	}
	return count(active)
}

var (
	version     = fixed("meshrti")
	designators = changing(func(p *Part) []byte {
		var names []string
		for _, m := range p.fom.Model().Modules {
			names = append(names, m.Name)
		}
		return texts(names)
	})
)

var federateValues = map[string]value{
	"HLAfederateHandle":          changing(func(p *Part) []byte { return EncodeHandle(p.roster.Self().Handle) }),
	"HLAfederateName":            changing(func(p *Part) []byte { return text(p.roster.Self().Name) }),
	"HLAfederateType":            changing(func(p *Part) []byte { return text(p.roster.Self().Type) }),
	"HLAfederateHost":            changing(func(p *Part) []byte { return text(p.roster.Self().Member.Addr.Addr().String()) }),
	"HLARTIversion":              version,
	"HLAFOMmoduleDesignatorList": designators,
	"HLAreportServiceFile":       fixed(""),
	"HLAfederateState":           changing(federateState),
	"HLAautomaticResignAction":   changing(func(p *Part) []byte { return count(p.roster.Self().Directive) }),

	"HLAtimeConstrained":      flag(func(p *Part) bool { return p.in.Timing.Constrained() }),
	"HLAtimeRegulating":       flag(func(p *Part) bool { return p.in.Timing.Regulating() }),
	"HLAasynchronousDelivery": flag(func(p *Part) bool { return p.in.Timing.Asynchronous() }),
	"HLAtimeManagerState":     changing(func(p *Part) []byte { return count(encoding.Bit(p.in.Timing.Advancing())) }),
	"HLAlogicalTime":          periodic(func(p *Part) []byte { return EncodeTime(p.in.Timing.Now()) }),
	"HLAGALT":                 periodic(func(p *Part) []byte { return EncodeTime(p.in.Timing.GALT()) }),
	"HLALITS":                 periodic(func(p *Part) []byte { return EncodeTime(p.in.Timing.LITS()) }),
	"HLAtimeGrantedTime":      periodic(func(p *Part) []byte { return spent(&p.granted) }),
	"HLAtimeAdvancingTime":    periodic(func(p *Part) []byte { return spent(&p.advanced) }),
	"HLAlookahead": periodic(func(p *Part) []byte {
		lookahead, _ := p.in.Timing.Lookahead() // It is not set unless the federate regulates.
		return EncodeTime(lookahead)
	}),
	"HLAROlength": periodic(func(p *Part) []byte {
		held, _ := p.queue.Held()
		return count(held + p.queue.Ready())
	}),
	"HLATSOlength": periodic(func(p *Part) []byte {
		_, stamped := p.queue.Held()
		return count(stamped)
	}),

	"HLAreflectionsReceived":             total(traffic.Reflections),
	"HLAupdatesSent":                     total(traffic.UpdatesSent),
	"HLAinteractionsReceived":            total(traffic.InteractionsReceived),
	"HLAinteractionsSent":                total(traffic.InteractionsSent),
	"HLAdirectedInteractionsReceived":    total(traffic.DirectedReceived),
	"HLAdirectedInteractionsSent":        total(traffic.DirectedSent),
	"HLAobjectInstancesThatCanBeDeleted": population(deletable),
	"HLAobjectInstancesUpdated":          population(updated),
	"HLAobjectInstancesReflected":        population(reflected),
	"HLAobjectInstancesDeleted":          periodic(func(p *Part) []byte { return count(p.in.Traffic.Deleted()) }),
	"HLAobjectInstancesRemoved":          periodic(func(p *Part) []byte { return count(p.in.Traffic.Removed()) }),
	"HLAobjectInstancesRegistered":       periodic(func(p *Part) []byte { return count(p.registered) }),
	"HLAobjectInstancesDiscovered":       periodic(func(p *Part) []byte { return count(p.discovered) }),

	"HLAconveyProducingFederate":      flag(func(*Part) bool { return true }),
	"HLAconveyRegionDesignatorSets":   flag(func(p *Part) bool { return p.switches.ConveyRegionDesignatorSets }),
	"HLAobjectClassRelevanceAdvisory": flag(func(p *Part) bool { return p.switches.ObjectClassRelevanceAdvisory }),
	"HLAattributeRelevanceAdvisory":   flag(func(p *Part) bool { return p.switches.AttributeRelevanceAdvisory }),
	"HLAattributeScopeAdvisory":       flag(func(p *Part) bool { return p.switches.AttributeScopeAdvisory }),
	"HLAinteractionRelevanceAdvisory": flag(func(p *Part) bool { return p.switches.InteractionRelevanceAdvisory }),
	"HLAserviceReporting":             flag(func(p *Part) bool { return p.switches.ServiceReporting }),
	"HLAexceptionReporting":           flag(func(p *Part) bool { return p.switches.ExceptionReporting }),
	"HLAsendServiceReportsToFile":     flag(func(p *Part) bool { return p.switches.SendServiceReportsToFile }),
}

var federationValues = map[string]value{
	"HLAfederationName":          changing(func(p *Part) []byte { return text(p.fom.ExecutionName()) }),
	"HLARTIversion":              version,
	"HLAMIMdesignator":           fixed("HLAstandardMIM"),
	"HLAFOMmoduleDesignatorList": designators,
	"HLAtimeImplementationName":  changing(func(p *Part) []byte { return text(p.fom.Scale().String()) }),
	"HLAfederatesInFederation": changing(func(p *Part) []byte {
		var handles []hla.FederateHandle
		for _, f := range p.roster.Federates() {
			handles = append(handles, f.Handle)
		}
		return EncodeHandles(handles)
	}),
	"HLAcurrentFDD": changing(func(p *Part) []byte {
		if p.cachedModel != p.fom.Model() {
			p.cachedModel = p.fom.Model()
			p.cachedXML = text(p.cachedModel.XML())
		}
		return p.cachedXML
	}),

	"HLAlastSaveName": changing(func(p *Part) []byte { return text(p.lastSaveName) }),
	"HLAlastSaveTime": changing(func(p *Part) []byte { return p.lastSaveTime }),
	"HLAnextSaveName": changing(func(p *Part) []byte { return text(p.saves.Progress().Next.Label) }),
	"HLAnextSaveTime": changing(func(p *Part) []byte { return EncodeTime(p.saves.Progress().Next.At) }),

	"HLAautoProvide":                 flag(func(p *Part) bool { return p.in.Advisories.AutoProvide() }),
	"HLAadvisoriesUseKnownClass":     flag(func(p *Part) bool { return p.fom.Model().Switches.AdvisoriesUseKnownClass }),
	"HLAdelaySubscriptionEvaluation": flag(func(p *Part) bool { return p.fom.Model().Switches.DelaySubscriptionEvaluation }),
	"HLAnonRegulatedGrant":           flag(func(p *Part) bool { return p.fom.Model().Switches.NonRegulatedGrant }),
	"HLAallowRelaxedDDM":             flag(func(p *Part) bool { return p.fom.Model().Switches.AllowRelaxedDDM }),
}
