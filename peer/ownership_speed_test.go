package peer_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

// swapLabels has two of some federates take the labels of some objects from each other without a pause, until they have
// asked for so many transfers. It calls start before the first, and returns the number of notifications.
func swapLabels(r *rig, federates, objects, transfers int, start func()) (notified int) {
	var mu sync.Mutex
	asked := 0
	owners := map[peer.ObjectInstanceHandle]int{}
	ask := func(p *peer.Peer, o peer.ObjectInstanceHandle) {
		if asked < transfers {
			asked++
			r.ok(p.AttributeOwnershipAcquisition(o, justLabel, nil))
		}
	}

	const nobody = -1
	peers := make([]*actor, federates)
	for i := range peers {
		// The last two swap, so that with more than two neither is the steward.
		peers[i] = r.join(fmt.Sprint("f", i), func(c *peer.Config) {
			c.Callbacks = peer.Callbacks{
				RequestAttributeOwnershipRelease: func(o peer.ObjectInstanceHandle, set []peer.AttributeHandle, _ []byte) {
					mu.Lock()
					defer mu.Unlock()
					if len(must(peers[i].AttributeOwnershipDivestitureIfWanted(o, set, nil))) > 0 {
						owners[o] = nobody
						ask(peers[i].Peer, o)
					}
				},
				AttributeOwnershipAcquisitionNotification: func(o peer.ObjectInstanceHandle, _ []peer.AttributeHandle, _ []byte) {
					mu.Lock()
					defer mu.Unlock()
					if owners[o] != nobody {
						r.t.Errorf("federate %d is given a label that %d owns", i, owners[o])
					}
					owners[o] = i
					notified++
				},
			}
		}).declare()
	}

	pair := peers[federates-2:]
	handles := make([]peer.ObjectInstanceHandle, objects)
	for i := range handles {
		handles[i] = must(pair[0].RegisterObjectInstance(r.ctx, thing, ""))
		owners[handles[i]] = federates - 2
	}
	r.Together(federates, func(i int) { r.ok(peers[i].Synchronize(r.ctx, "start")) })
	start()
	for _, o := range handles {
		ask(pair[1].Peer, o)
	}
	unfinished := func() bool {
		mu.Lock()
		defer mu.Unlock()
		return notified < transfers
	}

	r.Together(2, func(i int) {
		for unfinished() {
			must(pair[i].EvokeCallback(r.ctx, 10*time.Millisecond))
		}
	})
	return notified
}

func onLoopback(b *testing.B, body func(*rig)) {
	for range b.N {
		testnet.Loopback(b, func(n *testnet.Net) { body(newRig(n, b)) })
	}
	b.ReportMetric(0, "ns/op")
}

func BenchmarkTransfers(b *testing.B) {
	for _, objects := range []int{1, 100} {
		for _, transfers := range []int{5000, 50_000} {
			b.Run(fmt.Sprintf("%d of %d objects", transfers, objects), func(b *testing.B) {
				onLoopback(b, func(r *rig) {
					var start time.Time
					notified := swapLabels(r, 4, objects, transfers, func() { start = time.Now() })
					b.ReportMetric(float64(notified)/time.Since(start).Seconds(), "transfers/s")
				})
			})
		}
	}
}

func BenchmarkRegistration(b *testing.B) {
	for _, count := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(count, " objects"), func(b *testing.B) {
			onLoopback(b, func(r *rig) {
				// subscriber joins a federate, and returns how to wait until it has discovered all.
				subscriber := func(name string) (discoverAll func()) {
					discovered := 0
					a := r.join(name, func(c *peer.Config) {
						c.Callbacks = peer.Callbacks{DiscoverObjectInstance: func(peer.Discovery) { discovered++ }}
					}).declare()
					return func() {
						for discovered < count {
							r.ok(a.Evoke(r.ctx))
						}
					}
				}

				owner := r.join("owner").declare()
				tasks := []func(){func() {
					for range count {
						must(owner.RegisterObjectInstance(r.ctx, thing, ""))
					}
				}}

				for i := range 4 {
					tasks = append(tasks, subscriber(fmt.Sprint("f", i)))
				}
				start := time.Now()
				r.concurrently(tasks...)
				b.ReportMetric(time.Since(start).Seconds(), "s/registration")
				start = time.Now()
				discoverAll := subscriber("late")
				discoverAll()
				b.ReportMetric(time.Since(start).Seconds(), "s/late-join")
			})
		})
	}
}
