package realtime_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/realtime"
)

// A federate runs 20 frames at 1 kHz.
func ExamplePacer() {
	ctx := context.Background()
	settings := peer.Settings{Interface: "127.0.0.0/8", Domain: rand.Text(), Key: rand.Text()}
	p, err := peer.Join(ctx, world, "plant", peer.Config{Settings: settings})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = p.Close() }()

	pacer := realtime.Pacer{Peer: p, Scale: 1000}
	start := time.Now()
	err = pacer.Start()
	for frame := int64(1); frame <= 20 && err == nil; frame++ {
		_, err = pacer.AdvanceTo(ctx, peer.Int(frame))
	}
	fmt.Println(pacer.Stats().Frames, "frames;", "early:", time.Since(start) < 20*time.Millisecond, err)
	// Output: 20 frames; early: false <nil>
}
