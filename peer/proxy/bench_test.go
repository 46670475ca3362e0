package proxy_test

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy/service"
	"github.com/meshrti/meshrti/peer/proxy/service/testserver"
	"github.com/meshrti/meshrti/testnet"
)

// update gives two values to the inputs, which makes a call, or to the outputs, which sends them as usual.
func update(ctx context.Context, p *peer.Peer, o peer.ObjectInstanceHandle, to []peer.AttributeHandle, values [][]byte) {
	must(p.UpdateAttributeValues(ctx, o, []peer.AttributeValue{{Handle: to[0], Data: values[0]}, {Handle: to[1], Data: values[1]}}))
}

func registerEcho(ctx context.Context, p *peer.Peer, file string) peer.ObjectInstanceHandle {
	o := must(p.RegisterObjectInstance(ctx, class.Handle, ""))
	must(p.UpdateAttributeValues(ctx, o, []peer.AttributeValue{{Handle: all[0], Data: []byte(file + "@echo")}}))
	return o
}

// crossings times a result from the owner to a subscriber, in units of a simulated network's delay.
// The service is on the proxy's host, so an owner that calls it waits for a request and a reply.
func crossings(t testing.TB, direct bool) (count float64) {
	const delay = 10 * time.Millisecond
	testnet.Simulate(t, 1, testnet.Faults{Delay: delay}, func(n *testnet.Net) {
		ctx := context.Background()
		inputs := [][]byte{{1}, {2}}
		var start time.Duration
		server := n.Join(cloud, "proxy", peer.Config{})
		owner := n.Join(cloud, "owner", peer.Config{})
		subscriber := n.Join(cloud, "subscriber", peer.Config{CallbackModel: peer.Immediate, Callbacks: peer.Callbacks{
			ReflectAttributeValues: func(peer.Reflection) { count = float64(n.Sim.Now()-start) / float64(delay) },
		}})
		echo := func(_ context.Context, call peer.MicroserviceCall) ([][]byte, error) { return call.Inputs, nil }
		publishErr := owner.PublishObjectClassAttributes(class.Handle, all)
		subscribeErr := subscriber.SubscribeObjectClassAttributes(class.Handle, all)
		offerErr := server.OfferProxy(ctx, 1, echo)
		if err := errors.Join(publishErr, subscribeErr, offerErr); err != nil {
			t.Fatal(err)
		}
		o := registerEcho(ctx, owner, "echo.toml")
		n.Sleep(time.Second)
		start = n.Sim.Now()
		if direct {
			n.Sleep(2 * delay)
			update(ctx, owner, o, all[3:], inputs)
		} else {
			update(ctx, owner, o, all[1:], inputs)
		}
		n.Sleep(time.Second)
	})
	return count
}

func TestAResultCrossesTheNetworkTwice(t *testing.T) {
	const direct = false
	got := crossings(t, direct)
	if got < 2 || got > 2.2 {
		t.Errorf("a result took %.2f network delays", got)
	}
}

// load is one case of BenchmarkEcho. Each caller has a call in flight, and takes its share of the instances in turn.
type load struct{ callers, instances, bytes int }

// BenchmarkEcho runs an owner, a proxy, a subscriber and an echo service on loopback, and compares an owner
// that calls the service itself. A call ends when the subscriber has reflected it, which is also the latency.
func BenchmarkEcho(b *testing.B) {
	loads := []load{
		{callers: 1, instances: 10, bytes: 64},
		{callers: 100, instances: 100, bytes: 64},
		{callers: 100, instances: 10_000, bytes: 64},
		{callers: 10_000, instances: 10_000, bytes: 64},
		{callers: 1, instances: 10, bytes: 256 << 10},
		{callers: 10, instances: 10, bytes: 256 << 10},
	}
	for _, adapter := range []string{"http", "ice"} {
		for _, c := range loads {
			for _, caller := range []string{"proxy", "direct"} {
				name := fmt.Sprintf("%s/%s/callers=%d,instances=%d,bytes=%d", adapter, caller, c.callers, c.instances, c.bytes)
				b.Run(name, func(b *testing.B) {
					benchmarkEcho(b, c, adapter, caller == "direct")
				})
			}
		}
	}
}

// echoFile starts an echo service, and returns the name of its service file.
func (l *lab) echoFile(adapter string) string {
	if adapter == "ice" {
		port, _ := testserver.Ice(l.t, "0")
		l.file("echo.inf", "Echo.Proxy=lab/model:tcp -h 127.0.0.1 -p "+port)
		return "echo.inf"
	}
	l.http("echo.toml", service.Func(func(_ context.Context, call service.Call) ([][]byte, error) { return call.Inputs, nil }), "")
	return "echo.toml"
}

func benchmarkEcho(b *testing.B, c load, adapter string, direct bool) {
	l := newLab(b)
	file := l.echoFile(adapter)
	x := l.open(l.newDatabase())
	folder := must(service.OpenFolder(l.services))
	b.Cleanup(func() { l.ok(errors.Join(x.Close(), folder.Close())) })
	echo := must(folder.Service(file))
	reflected := make([]chan struct{}, c.callers)
	for i := range reflected {
		reflected[i] = make(chan struct{}, 1)
	}
	join := func(name string, callbacks peer.Callbacks) *peer.Peer {
		config := peer.Config{Settings: l.settings, CallbackModel: peer.Immediate, Callbacks: callbacks, Log: quiet}
		p := must(peer.Join(l.ctx, cloud, name, config))
		b.Cleanup(func() { l.ok(p.Close()) })
		return p
	}
	server := join("proxy", peer.Callbacks{})
	owner := join("owner", peer.Callbacks{MicroserviceFailed: func(_ peer.ObjectInstanceHandle, cause error) { panic(cause) }})
	subscriber := join("subscriber", peer.Callbacks{ReflectAttributeValues: func(r peer.Reflection) {
		index, _ := r.Values.Get(all[3])
		reflected[binary.BigEndian.Uint64(index.Clone())] <- struct{}{}
	}})
	l.ok(x.Offer(l.ctx, server))
	l.ok(owner.PublishObjectClassAttributes(class.Handle, all))
	l.ok(subscriber.SubscribeObjectClassAttributes(class.Handle, all))
	objects := make([]peer.ObjectInstanceHandle, c.instances)
	for i := range objects {
		objects[i] = registerEcho(l.ctx, owner, file)
	}
	var group sync.WaitGroup
	for _, p := range []*peer.Peer{server, owner, subscriber} {
		group.Go(func() { must(0, p.Synchronize(l.ctx, "start")) })
	}
	group.Wait()

	latencies := make([]time.Duration, b.N)
	payload := make([]byte, c.bytes)
	must(rand.Read(payload))
	var begun atomic.Int64
	b.ResetTimer()
	for i := range c.callers {
		inputs := [][]byte{binary.BigEndian.AppendUint64(nil, uint64(i)), payload}
		group.Go(func() {
			for turn := i; ; turn += c.callers {
				n := begun.Add(1)
				if n > int64(b.N) {
					return
				}
				start := time.Now()
				o := objects[turn%c.instances]
				if direct {
					outputs := must(echo.Call(l.ctx, service.Call{Operation: "echo", Inputs: inputs, ID: fmt.Sprint(n)}, 2))
					update(l.ctx, owner, o, all[3:], outputs)
				} else {
					update(l.ctx, owner, o, all[1:], inputs)
				}
				<-reflected[i]
				latencies[n-1] = time.Since(start)
			}
		})
	}
	group.Wait()
	b.StopTimer()
	slices.Sort(latencies)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "calls/s")
	b.ReportMetric(float64(latencies[b.N/2].Microseconds()), "p50-µs")
	b.ReportMetric(crossings(b, direct), "crossings")
}
