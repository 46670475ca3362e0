package main

import (
	"testing"

	"github.com/meshrti/meshrti/cmd/internal/processtest"
)

func TestMain(m *testing.M) { processtest.Main(m, main) }
