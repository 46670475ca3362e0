package peer_test

import (
	"bytes"
	"context"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/testnet/sim"
)

// damage is what happens to the content of one datagram of a conversation.
type damage struct {
	// datagram is how many are sent before the damaged one. It counts down, so it is negative afterwards.
	datagram int
	// offset is where the patch goes, counted from the end.
	offset int
	patch  []byte
	// cut drops what follows the patch.
	cut bool
}

// tooManyDatagrams is far more datagrams than a conversation needs.
const tooManyDatagrams = 20_000

// faultyHost stands for a peer that has the key and sends wrong bytes. It seals all that it sends anew.
type faultyHost struct {
	*sim.Host
	opener, sealer *wire.Seal
	damage         *damage
}

func (h faultyHost) reseal(bundle []byte, size int, send func([]byte)) {
	for datagram := range slices.Chunk(bytes.Clone(bundle), size) {
		content, _ := h.opener.Open(datagram)
		d := h.damage
		d.datagram--
		if d.datagram == -1 {
			// The offset counts from the end, where the records are.
			start := len(content) - 1 - d.offset%len(content)
			rest := content[min(start+len(d.patch), len(content)):]
			if d.cut {
				rest = nil
			}
			content = slices.Concat(content[:start], d.patch, rest)
		}
		if d.datagram < -tooManyDatagrams {
			panic("the peers never stop sending")
		}
		send(h.sealer.Append(nil, content[:min(len(content), h.Info().DatagramSize-wire.Overhead)], nil))
	}
}

func (h faultyHost) Send(to netip.AddrPort, bundle []byte, size int) {
	h.reseal(bundle, size, func(d []byte) { h.Host.Send(to, d, len(d)) })
}

func (h faultyHost) Multicast(group netip.Addr, bundle []byte, size int) {
	h.reseal(bundle, size, func(d []byte) { h.Host.Multicast(group, d, len(d)) })
}

// converse uses every service group. Whatever the damage makes of it, nothing may panic or spin.
// It returns how many datagrams were sent.
func converse(t *testing.T, d damage) int {
	network := sim.New(1, lan)
	planned := d.datagram
	saveDir := t.TempDir()
	err := network.Run(time.Minute, func() {
		for i := range 3 {
			h := network.NewHost()
			seal := func() *wire.Seal { return wire.NewSeal(h.Info().Key, h.Info().Domain, h.Info().ID) }
			p := must(peer.Connect(peer.Config{
				Host:     faultyHost{Host: h, opener: seal(), sealer: seal(), damage: &d},
				Log:      slog.New(slog.DiscardHandler),
				Settings: peer.Settings{SaveDir: saveDir},
			}))
			h.Go(func() {
				network.Sleep(300*time.Millisecond + time.Duration(i)*10*time.Millisecond)
				useEveryService(p, i, h.Kill)
			})
		}
		network.Sleep(time.Second)
	})
	if err != nil {
		t.Fatalf("%+v: %v", damage{datagram: planned, offset: d.offset, patch: d.patch, cut: d.cut}, err)
	}
	return planned - d.datagram
}

// useEveryService ignores errors, since a peer that sends wrong bytes may break the federation.
func useEveryService(p *peer.Peer, index int, crash func()) {
	ctx := context.Background()
	all := []peer.AttributeHandle{position, label, noise}
	name := string(rune('a' + index))
	wait := func() { _, _ = p.EvokeMultipleCallbacks(ctx, 15*time.Millisecond, time.Second) }
	_, _ = p.CreateAndJoin(ctx, world, peer.Federate{Name: name})
	region, _ := p.NewRegion(alongX(0, 10))
	regional := []peer.AttributeRegions{{Attributes: all[:1], Regions: []peer.RegionHandle{region}}}

	_ = p.PublishObjectClassAttributes(thing, all)
	_ = p.SubscribeObjectClassAttributes(thing, all[1:])
	_ = p.SubscribeObjectClassAttributesWithRegions(thing, regional)
	_ = p.PublishInteractionClass(event)
	_ = p.SubscribeInteractionClass(event)
	_ = p.SetAutomaticResignDirective(ctx, peer.UnconditionallyDivestAttributes)

	_ = p.ReserveNames(ctx, name)
	o, _ := p.RegisterObjectInstanceWithRegions(ctx, thing, name, regional)
	_ = p.UnconditionalAttributeOwnershipDivestiture(ctx, o, all[1:2], nil)

	_, _ = p.Regulate(ctx, peer.Float(1))
	_, _ = p.Constrain(ctx)
	_ = p.WaitForFederates(ctx, 3)
	_ = p.Synchronize(ctx, "start")

	other, _ := p.GetObjectInstanceHandle(string(rune('a' + (index+1)%3)))
	_ = p.AttributeOwnershipAcquisition(other, all, nil)
	_ = p.RequestClassAttributeValueUpdate(thing, all, nil)
	_, _ = p.UpdateAttributeValues(
		ctx,
		o,
		[]peer.AttributeValue{{Handle: position, Data: []byte("p")}, {Handle: noise, Data: []byte("n")}},
		at(5),
	)

	sent, _ := p.SendInteraction(
		ctx,
		event,
		[]peer.ParameterValue{{Handle: eventText, Data: make([]byte, 5000)}},
		at(9),
		peer.InRegions(region),
	)
	_ = p.Retract(sent)
	_, _ = p.AdvanceToNextMessage(ctx, peer.Float(7))
	wait()

	_, _ = p.AttributeOwnershipDivestitureIfWanted(o, all[:1], nil)
	_, _ = p.RegisterObjectInstance(ctx, thing, "")
	if index == 0 {
		wait()
		crash()
	}

	_, _ = p.DeleteObjectInstance(ctx, o)
	_ = p.AdvanceTo(ctx, peer.Float(20))
	_ = p.RequestFederationSave(ctx, "s", peer.Time{})
	wait()
	_ = p.AbortFederationSave()
	wait()

	p.Status()
	_ = p.ResignFederationExecution(ctx, peer.CancelThenDeleteThenDivest)
	_ = p.DestroyFederationExecution(ctx, world.Name)
	_ = p.Disconnect()
}

func FuzzDatagramsBehindTheSeal(f *testing.F) {
	for datagram := uint16(0); datagram < 600; datagram += 40 {
		f.Add(datagram, datagram%7, []byte{0x7f}, false)
	}
	f.Add(uint16(21), uint16(9), []byte{45}, false) // a grace of some nanoseconds
	f.Add(uint16(131), uint16(1), []byte{2}, false) // a resignation that was never proposed
	f.Fuzz(func(t *testing.T, datagram, offset uint16, patch []byte, cut bool) {
		converse(t, damage{datagram: int(datagram), offset: int(offset), patch: patch, cut: cut})
	})
}

func TestWrongBytesInADatagramCauseNoPanic(t *testing.T) {
	count := converse(t, damage{datagram: -1})
	if count < 300 {
		t.Fatalf("the conversation ended after %d datagrams", count)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		converse(t, damage{datagram: random.IntN(count), offset: random.IntN(24), patch: []byte{byte(random.IntN(128))}})
	}
}
