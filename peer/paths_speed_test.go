package peer_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

// path is one way to send and receive. The zero value is one reliable 64-byte attribute of one object, evoked.
type path struct {
	name                               string
	classes, objects, attributes, size int
	// perStep, if set, sends in timestamp order and advances integer time after so many.
	perStep                                   int
	immediate, singly                         bool
	interactions, bestEffort, regions, zeroes bool
}

var paths = []path{
	{name: "plain"},
	{name: "immediate", immediate: true},
	{name: "one callback a call", singly: true},
	{name: "interactions", interactions: true},
	{name: "best effort", bestEffort: true},
	{name: "timestamped", perStep: 1000},
	{name: "timestamped immediate", perStep: 1000, immediate: true},
	{name: "regions", regions: true},
	{name: "interactions in regions", interactions: true, regions: true},
	{name: "100000 objects", objects: 100_000},
	{name: "100000 objects in regions", objects: 100_000, regions: true},
	{name: "1000 classes", classes: 1000, objects: 1000},
	{name: "200 attributes", attributes: 200, size: 8},
	{name: "200 attributes in regions", attributes: 200, size: 8, regions: true},
	{name: "1 KiB", size: 1000},
	{name: "1 KiB best effort", size: 1000, bestEffort: true},
	{name: "16 KiB", size: 16 << 10},
	{name: "16 KiB of zeroes", size: 16 << 10, zeroes: true},
	{name: "16 KiB best effort", size: 16 << 10, bestEffort: true},
	{name: "32 MiB", size: 32 << 20},
}

func (p path) federation() peer.Federation {
	var fed strings.Builder
	terms := "reliable timestamp Space"
	if p.bestEffort {
		terms = "best_effort timestamp Space"
	}
	fed.WriteString("(FED (spaces (space Space (dimension X))) (objects")
	for class := range p.classes {
		fmt.Fprintf(&fed, " (class C%d", class)
		for attribute := range p.attributes {
			fmt.Fprintf(&fed, " (attribute A%d %s)", attribute, terms)
		}
		fed.WriteString(")")
	}

	fmt.Fprintf(&fed, ") (interactions (class I %s (parameter P))))", terms)
	return peer.Federation{
		Name:     "paths",
		TimeType: peer.Integer64Time,
		Modules:  []*omt.Module{must(omt.Read("paths.fed", []byte(fed.String())))},
	}
}

// pathEnd is one of the two federates on a path.
type pathEnd struct {
	*peer.Peer
	path
	r        *rig
	received int
	targets  []target
	random   []byte
	sent     int

	interaction peer.InteractionClassHandle
	parameters  []peer.ParameterValue
	options     []peer.SendOption
}

type target struct {
	object peer.ObjectInstanceHandle
	values []peer.AttributeValue
}

// join joins one end of the path, which calls heard at each message that it gets.
func (p path) join(r *rig, name string, heard func()) *pathEnd {
	p.classes = cmp.Or(p.classes, 1)
	p.objects = cmp.Or(p.objects, 1)
	p.attributes = cmp.Or(p.attributes, 1)
	p.size = cmp.Or(p.size, 64)
	e := &pathEnd{path: p, r: r, random: make([]byte, 1<<20+p.size)}
	if !p.zeroes {
		_, _ = rand.NewChaCha8([32]byte{}).Read(e.random)
	}
	config := peer.Config{Callbacks: peer.Callbacks{
		ReflectAttributeValues: func(peer.Reflection) {
			e.received++
			heard()
		},
		ReceiveInteraction: func(peer.Interaction) {
			e.received++
			heard()
		},
	}}

	if p.immediate {
		config.CallbackModel = peer.Immediate
	}
	e.Peer = r.Join(p.federation(), name, config)
	if p.perStep > 0 {
		must(e.Regulate(r.ctx, peer.Int(1)))
		must(e.Constrain(r.ctx))
	}
	e.declare()
	return e
}

func (e *pathEnd) declare() {
	r := e.r
	regions := func(lower, upper uint64) []peer.RegionHandle {
		if !e.regions {
			return nil
		}
		x := must(e.GetDimensionHandle("Space.X"))
		return []peer.RegionHandle{must(e.NewRegion(peer.Range{Dimension: x, Lower: lower, Upper: upper}))}
	}

	interaction, parameters, err := e.InteractionClass("I", "P")
	r.ok(cmp.Or(err, e.PublishInteractionClass(interaction)))
	e.interaction = interaction
	e.parameters = []peer.ParameterValue{{Handle: parameters[0]}}
	if e.regions {
		r.ok(e.SubscribeInteractionClassWithRegions(interaction, regions(0, 1000)))
		e.options = []peer.SendOption{peer.InRegions(regions(5, 6)...)}
	} else {
		r.ok(e.SubscribeInteractionClass(interaction))
	}

	names := make([]string, e.attributes)
	for i := range names {
		names[i] = fmt.Sprint("A", i)
	}
	for c := range e.classes {
		class, attributes, err := e.ObjectClass(fmt.Sprint("C", c), names...)
		r.ok(cmp.Or(err, e.PublishObjectClassAttributes(class, attributes)))
		if e.regions {
			r.ok(e.SubscribeObjectClassAttributesWithRegions(class, attributesIn(attributes, regions(0, 1000)...)))
		} else {
			r.ok(e.SubscribeObjectClassAttributes(class, attributes))
		}
		values := make([]peer.AttributeValue, len(attributes))
		for i := range values {
			values[i].Handle = attributes[i]
		}
		for i := range uint64(e.objects / e.classes) {
			pairs := []peer.AttributeRegions{{Attributes: attributes, Regions: regions(i%1000, i%1000+1)}}
			object := must(e.RegisterObjectInstanceWithRegions(r.ctx, class, "", pairs))
			e.targets = append(e.targets, target{object: object, values: values})
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(e.targets), func(i, j int) { e.targets[i], e.targets[j] = e.targets[j], e.targets[i] })
}

func (e *pathEnd) send(options ...peer.SendOption) {
	t := &e.targets[e.sent%len(e.targets)]
	// Each value is another stretch of the random bytes, so that no batch compresses.
	fresh := func(i int) []byte {
		start := (e.sent*len(t.values) + i) * e.size % (1 << 20)
		return e.random[start : start+e.size]
	}
	e.sent++
	if e.interactions {
		e.parameters[0].Data = fresh(0)
		must(e.SendInteraction(e.r.ctx, e.interaction, e.parameters, e.options...))
		return
	}
	for i := range t.values {
		t.values[i].Data = fresh(i)
	}
	must(e.UpdateAttributeValues(e.r.ctx, t.object, t.values, options...))
}

// between runs body with two federates on a path, that know each other's objects.
func (p path) between(b *testing.B, heard [2]func(), body func(r *rig, ends [2]*pathEnd)) {
	testnet.Loopback(b, func(n *testnet.Net) {
		r := newRig(n, b)
		ends := [2]*pathEnd{p.join(r, "a", heard[0]), p.join(r, "b", heard[1])}
		for _, label := range []string{"declared", "overlapped"} {
			r.Together(2, func(i int) { r.ok(ends[i].Synchronize(r.ctx, label)) })
		}
		b.ReportAllocs()
		b.ResetTimer()
		body(r, ends)
		b.StopTimer()
	})
}

// BenchmarkStreams gives the time per message that arrives.
func BenchmarkStreams(b *testing.B) {
	for _, p := range paths {
		b.Run(p.name, func(b *testing.B) {
			p.between(b, [2]func(){func() {}, func() {}}, func(r *rig, ends [2]*pathEnd) {
				r.Together(2, func(i int) {
					ends[i].stream(b.N, i == 0)
					r.ok(ends[i].Synchronize(r.ctx, "done"))
				})
				got := ends[1].received
				if p.bestEffort {
					b.ReportMetric(float64(b.Elapsed())/float64(got), "ns/op")
					b.ReportMetric(100*float64(b.N-got)/float64(b.N), "%lost")
				} else if got != b.N {
					b.Fatalf("%d of %d arrived", got, b.N)
				}
			})
		})
	}
}

// stream does one end's part in a stream of count messages.
func (e *pathEnd) stream(count int, sends bool) {
	switch {
	case e.perStep > 0:
		for step := int64(1); count > 0; step++ {
			if sends {
				for range min(count, e.perStep) {
					e.send(peer.At(peer.Int(step)))
				}
			}
			e.r.ok(e.AdvanceTo(e.r.ctx, peer.Int(step)))
			count -= e.perStep
		}
	case sends:
		for range count {
			e.send()
		}
	case e.singly:
		for e.received < count {
			must(e.EvokeCallback(e.r.ctx, time.Second))
		}
	}
}

// BenchmarkBursts gives the time from a burst of updates to the answer to its last. In the
// immediate model the sender waits on a channel, so the peer cannot tell that the burst is over.
func BenchmarkBursts(b *testing.B) {
	for _, p := range paths[:2] {
		for _, burst := range []int{1, 10, 1000} {
			b.Run(fmt.Sprint(p.name, " ", burst), func(b *testing.B) { p.timeBursts(b, burst) })
		}
	}
}

// timeBursts has one end send b.N bursts of updates, and the other answer the last update of each.
func (p path) timeBursts(b *testing.B, burst int) {
	var echo *pathEnd
	answers := make(chan struct{}, 1)
	ready := make(chan *pathEnd, 1)
	onAnswer := func() { answers <- struct{}{} }
	onUpdate := func() {
		if echo == nil {
			echo = <-ready
		}
		if echo.received%burst == 0 {
			echo.send()
		}
	}
	p.between(b, [2]func(){onAnswer, onUpdate}, func(r *rig, ends [2]*pathEnd) {
		ready <- ends[1]
		r.concurrently(func() {
			for range b.N {
				ends[0].stream(burst, true)
				for !p.immediate && len(answers) == 0 {
					r.ok(ends[0].Evoke(r.ctx))
				}
				<-answers
			}
			r.ok(ends[0].Synchronize(r.ctx, "done"))
		}, func() {
			r.ok(ends[1].Synchronize(r.ctx, "done"))
		})
	})
}

// BenchmarkTurns has one goroutine send a large update and then reflect it, so that the other cores are free, as they are
// when each federate has a host of its own. Two peers use a second core only with -cpu 3 or more.
func BenchmarkTurns(b *testing.B) {
	for _, size := range []int{300 << 10, 1 << 20} {
		b.Run(fmt.Sprint(size>>10, " KiB"), func(b *testing.B) {
			path{size: size}.between(b, [2]func(){func() {}, func() {}}, func(r *rig, ends [2]*pathEnd) {
				var sending time.Duration
				for turn := range b.N {
					sender := ends[turn%2]
					receiver := ends[1-turn%2]
					start := time.Now()
					sender.send()
					sending += time.Since(start)
					for receiver.received < sender.sent {
						r.ok(receiver.Evoke(r.ctx))
					}
				}
				b.ReportMetric(float64(sending)/float64(b.N), "send-ns/op")
			})
		})
	}
}
