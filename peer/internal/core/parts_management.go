package core

import "github.com/meshrti/meshrti/peer/internal/bus"

type managementParts struct{}

func (p *Parts) addManagement(*bus.Bus, *Config) {}
