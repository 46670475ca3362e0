package core

import "github.com/meshrti/meshrti/peer/internal/bus"

type advisoryParts struct{}

func (p *Parts) addAdvisory(*bus.Bus, *Config) {}
