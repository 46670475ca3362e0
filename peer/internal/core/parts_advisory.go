package core

import (
	"github.com/meshrti/meshrti/peer/internal/advisory"
	"github.com/meshrti/meshrti/peer/internal/bus"
)

type advisoryParts struct{ Advisories *advisory.Part }

func (p *Parts) addAdvisory(b *bus.Bus, _ *Config) {
	p.Advisories = advisory.New(b, p.Declarations, p.Objects, p.Exchange)
}
