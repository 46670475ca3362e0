package monitor_test

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// An observer finds out why a federate's time stands still.
func ExampleObserver_Survey() {
	ctx := context.Background()
	settings := peer.Settings{Interface: "127.0.0.0/8", Domain: rand.Text(), Key: rand.Text()}
	world := peer.Federation{Name: "world", Files: []string{"../testdata/world.xml"}}
	slow := must(peer.Join(ctx, world, "slow", peer.Config{Settings: settings}))
	defer func() { _ = slow.Close() }()
	must(slow.Regulate(ctx, peer.Float(1)))
	eager := must(peer.Join(ctx, world, "eager", peer.Config{Settings: settings}))
	defer func() { _ = eager.Close() }()
	must(eager.Constrain(ctx))
	must(0, eager.TimeAdvanceRequest(peer.Float(5)))

	observer := must(monitor.Open(ctx, settings, nil))
	defer func() { _ = observer.Close() }()
	for {
		survey := must(observer.Survey(ctx))
		f, err := survey.Choose("world")
		if err == nil && len(f.Holdups) > 0 {
			h := f.Holdups[0]
			fmt.Println(h.Name, "holds", h.Waiters, "at", h.Bound)
			return
		}
	}
	// Output: slow holds [eager] at 1
}
