package core

import "github.com/meshrti/meshrti/peer/internal/bus"

type ownershipParts struct{}

func (p *Parts) addOwnership(*bus.Bus, *Config) {}
