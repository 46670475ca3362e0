package monitor

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
)

// Checkup says how to examine a network.
type Checkup struct {
	Settings peer.Settings
	// For is how long to keep trying.
	For time.Duration
	// AllAdapters also looks for peers on the adapters that the settings do not name. That sends multicast on each.
	AllAdapters bool
}

// Diagnosis is what a checkup found.
type Diagnosis struct {
	Domain   string    `json:"domain"`
	Adapters []Adapter `json:"adapters"`
	// ReceiveBuffer is how many bytes of datagrams a socket queues.
	ReceiveBuffer int       `json:"receive_buffer"`
	Paths         []*Path   `json:"paths"`
	Findings      []Finding `json:"findings"`
}

// Adapter is a working network adapter with an IPv4 address.
type Adapter struct {
	Name  string       `json:"name"`
	Addr  netip.Prefix `json:"addr"`
	MTU   int          `json:"mtu"`
	InUse bool         `json:"in_use"`
	// heard counts the peers on an adapter that is not in use, if they were looked for.
	heard int
}

// Finding is something amiss. If Fault is not set, it only costs speed, or may be intended.
type Finding struct {
	Fault   bool   `json:"fault"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

// Faults counts the findings that are faults.
func (d *Diagnosis) Faults() (count int) {
	for _, f := range d.Findings {
		if f.Fault {
			count++
		}
	}
	return count
}

// Diagnose tests the path to every peer in sight, both ways, and looks for federations that are stuck.
// Those that run it at the same time are peers to each other.
func Diagnose(ctx context.Context, c Checkup) (*Diagnosis, error) {
	end := time.Now().Add(c.For)
	o, err := Open(ctx, c.Settings, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	defer func() { _ = o.Close() }() // The findings stand either way.
	info := o.host.Info()
	d := &Diagnosis{Domain: info.Domain, ReceiveBuffer: info.ReceiveBuffer, Paths: []*Path{}, Findings: []Finding{}}
	d.Adapters, err = adapters(o.node.Config().Addr)
	if err != nil {
		return nil, err
	}

	var searches sync.WaitGroup
	defer searches.Wait()
	for i := range d.Adapters {
		adapter := &d.Adapters[i]
		if c.AllAdapters && !adapter.InUse {
			searches.Go(func() { adapter.heard = peersOn(ctx, c.Settings, adapter) })
		}
	}
	if err := o.core.JoinProbeGroup(); err != nil {
		d.add(fault, "Use an adapter that supports multicast.", "%v", err)
	}
	paths := map[uint64]*Path{}
	survey, err := o.probeUntil(ctx, end, paths)
	if err != nil {
		return nil, err
	}
	err = o.probeBeaconGroup(ctx, paths)
	if err != nil {
		return nil, err
	}
	o.probeClosedPorts(ctx, paths)
	searches.Wait()

	d.judgeBlindness(o.node.Blindness())
	d.judgeStrangers(o.strangers())
	byAddress := func(a, b *Path) int { return a.Addr.Compare(b.Addr) }
	for _, path := range slices.SortedFunc(maps.Values(paths), byAddress) {
		// A peer that came at the very end, or left early, may only have lacked the time to answer.
		works := path.Unicast && path.TCP
		hadTime := o.inSight(path.peer) && time.Since(path.peer.Since) > probeTimeout
		if path.tried && (works || hadTime) {
			d.judgePath(o, path, &survey)
		}
	}
	alone := len(paths) == 0
	d.judgeHost(o, alone)
	d.judgeFederations(&survey, c.For)
	return d, nil
}

// probeUntil probes and surveys, at least once, until a moment. It returns the last survey.
func (o *Observer) probeUntil(ctx context.Context, end time.Time, paths map[uint64]*Path) (Survey, error) {
	for {
		o.node.CallRoll()
		var survey Survey
		var surveyErr error
		var surveying sync.WaitGroup
		surveying.Go(func() { survey, surveyErr = o.Survey(ctx) })
		probeErr := o.probe(ctx, paths)
		surveying.Wait()

		sleepErr := bystander.Sleep(ctx, 100*time.Millisecond)
		err := cmp.Or(probeErr, surveyErr, sleepErr)
		if err != nil || !time.Now().Before(end) {
			return survey, err
		}
	}
}

func adapters(inUse netip.Addr) (list []Adapter, err error) {
	all, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	for _, a := range all {
		addrs, err := a.Addrs()
		if err != nil {
			return nil, err
		}
		for _, addr := range addrs {
			prefix, _ := netip.ParsePrefix(addr.String()) // An error gives the zero prefix, which is not IPv4.
			if prefix.Addr().Is4() && a.Flags&net.FlagUp != 0 {
				list = append(list, Adapter{Name: a.Name, Addr: prefix, MTU: a.MTU, InUse: prefix.Addr() == inUse})
			}
		}
	}
	return list, nil
}

// peersOn counts the peers of the domain that can be heard on an adapter.
func peersOn(ctx context.Context, settings peer.Settings, a *Adapter) int {
	settings.Interface = a.Addr.Addr().String()
	settings.Advertise = settings.Interface
	o, err := Open(ctx, settings, slog.New(slog.DiscardHandler))
	if err != nil {
		return 0 // No peer with these settings could run there either.
	}
	defer func() { _ = o.Close() }()
	_ = bystander.Sleep(ctx, probeTimeout)
	return len(o.node.Peers())
}
