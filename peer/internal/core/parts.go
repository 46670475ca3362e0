package core

import (
	"github.com/meshrti/meshrti/peer/internal/bus"
	"github.com/meshrti/meshrti/peer/internal/declaration"
	"github.com/meshrti/meshrti/peer/internal/exchange"
	"github.com/meshrti/meshrti/peer/internal/federation"
	"github.com/meshrti/meshrti/peer/internal/flow"
	"github.com/meshrti/meshrti/peer/internal/objects"
	"github.com/meshrti/meshrti/peer/internal/regions"
	"github.com/meshrti/meshrti/peer/internal/timing"
)

// Parts are the service groups of one execution.
type Parts struct {
	Federation   *federation.Part
	Regions      *regions.Part
	Declarations *declaration.Part
	Objects      *objects.Part
	Points       *federation.Points
	Timing       *timing.Part
	Flow         *flow.Part
	Exchange     *exchange.Part
	ownershipParts
	advisoryParts
	callParts
	managementParts
	saveParts
}

// assemble makes the parts. Their order is that of their hooks, and part of the wire format.
func assemble(b *bus.Bus, config *Config) (p Parts) {
	p.Federation = federation.New(b)
	p.Regions = regions.New(b)
	p.Declarations = declaration.New(b, p.Regions)
	p.Objects = objects.New(b, p.Declarations, p.Regions)
	p.Points = federation.NewPoints(b)
	p.Timing = timing.New(b)
	p.Flow = flow.New(b, config.QueueLimit, p.Timing.Holders)
	p.Exchange = exchange.New(b, p.Declarations, p.Regions, p.Objects, p.Timing, p.Flow)
	p.Federation.ResignChecks = append(p.Federation.ResignChecks, p.Objects.CheckResign)
	p.Exchange.EnablePolicies()
	p.addOwnership(b, config)
	p.addAdvisory(b, config)
	p.addCall(b, config)
	p.addManagement(b, config)
	p.addSave(b, config)
	p.addMonitor(b, config)
	return p
}
