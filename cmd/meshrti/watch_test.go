package main

import (
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/cmd/internal/processtest"
	"github.com/meshrti/meshrti/testnet/launch"
)

func TestWatchNamesAClassOrFederationThatIsNotThere(t *testing.T) {
	t.Parallel()
	plan := processtest.Plan(
		processtest.Command(t, "test-federate", "a", "1", "hang"),
		processtest.Command(t, "watch", "HLAmanager", "HLAmanagr"),
		processtest.Command(t, "watch", "-f", "trail"))
	warnings := make(chan string, 100)
	plan.Domain = rand.Text()
	plan.Stderr = lineWriter(warnings)
	group, err := launch.Start(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = group.Stop() })

	const (
		noClass      = `"trial" has no class "HLAmanagr"`
		noFederation = `"trial" is running, but not "trail"`
	)
	var said string
	for !strings.Contains(said, noClass) || !strings.Contains(said, noFederation) {
		select {
		case line := <-warnings:
			said += line
		case <-time.After(30 * time.Second):
			t.Fatalf("the watchers said only %q", said)
		}
	}
	if strings.Contains(said, `"HLAmanager"`) {
		t.Errorf("a class that exists was named: %q", said)
	}
}

type lineWriter chan<- string

func (w lineWriter) Write(text []byte) (int, error) {
	w <- string(text)
	return len(text), nil
}
