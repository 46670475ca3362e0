package system

import (
	"testing"
	"time"
)

func TestSleptIsWhatTheWallClockGains(t *testing.T) {
	const tick = 250 * time.Millisecond
	var meter sleepMeter
	wall := 500_000 * time.Hour
	monotonic := time.Second
	for _, step := range []struct {
		name            string
		repeat          int
		wall, monotonic time.Duration
		// stopped passes on both clocks, after the wall clock is read and before the monotonic one is.
		stopped, want time.Duration
	}{
		{name: "the first reading", repeat: 1},
		{name: "a day of slew", repeat: 4 * 86400, wall: tick + tick/2000, monotonic: tick},
		{name: "an hour of slew between two readings", repeat: 1, wall: time.Hour + time.Hour/2000, monotonic: time.Hour},
		{name: "a stop between the two clocks", repeat: 2, wall: tick, monotonic: tick, stopped: time.Minute},
		{name: "running on", repeat: 1, wall: tick, monotonic: tick},
		{name: "sleep", repeat: 1, wall: time.Minute + tick, monotonic: tick, want: time.Minute},
		{name: "a step back", repeat: 1, wall: -time.Hour, monotonic: tick, want: time.Minute},
		{name: "sleep after a step back", repeat: 1, wall: time.Second + tick, monotonic: tick, want: time.Minute + time.Second},
	} {
		var got time.Duration
		for range step.repeat {
			wall += step.wall
			monotonic += step.monotonic
			reading := clockReading{wall: wall, before: monotonic, after: monotonic + step.stopped}
			got = meter.measure(func() clockReading { return reading })
			wall += step.stopped
			monotonic += step.stopped
		}
		if got != step.want {
			t.Errorf("after %s: slept %v, want %v", step.name, got, step.want)
		}
	}
}
