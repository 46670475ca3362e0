package core

import (
	"github.com/meshrti/meshrti/peer/internal/bus"
	"github.com/meshrti/meshrti/peer/internal/saves"
)

type saveParts struct{ Saves *saves.Part }

func (p *Parts) addSave(b *bus.Bus, config *Config) {
	p.Saves = saves.New(b, saves.Config{
		Host: config.Host, Dir: config.SaveDir, Federation: p.Federation, Timing: p.Timing, Messages: p.Exchange,
	})
}
