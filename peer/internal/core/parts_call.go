package core

import "github.com/meshrti/meshrti/peer/internal/bus"

type callParts struct{}

func (p *Parts) addCall(*bus.Bus, *Config) {}
