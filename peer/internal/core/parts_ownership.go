package core

import (
	"github.com/meshrti/meshrti/peer/internal/bus"
	"github.com/meshrti/meshrti/peer/internal/ownership"
)

type ownershipParts struct{ Ownership *ownership.Part }

func (p *Parts) addOwnership(b *bus.Bus, _ *Config) {
	p.Ownership = ownership.New(b, p.Declarations, p.Objects)
	p.Federation.ResignChecks = append(p.Federation.ResignChecks, p.Ownership.CheckResign)
}
