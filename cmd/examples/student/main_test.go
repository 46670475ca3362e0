package main

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy"
)

func TestTheServiceRecalculatesTheStudentEachRound(t *testing.T) {
	const want = `round 1: money 7, ammo 0, cleanliness 85
round 2: money 4, ammo 2, cleanliness 85
round 3: money 4, ammo 1, cleanliness 70
round 4: money 4, ammo 0, cleanliness 55
round 5: money 1, ammo 2, cleanliness 55
round 6: money 1, ammo 1, cleanliness 40
`
	var out strings.Builder
	settings := peer.Settings{Interface: "127.0.0.0/8", Domain: rand.Text(), Key: rand.Text()}
	err := withProxy(t.Context(), func(x *proxy.Proxy) error { return fight(t.Context(), x, settings, &out) })
	if err != nil || out.String() != want {
		t.Errorf("got %v and\n%s", err, &out)
	}
}
