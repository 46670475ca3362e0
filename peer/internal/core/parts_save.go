package core

import "github.com/meshrti/meshrti/peer/internal/bus"

type saveParts struct{}

func (p *Parts) addSave(*bus.Bus, *Config) {}
