package monitor

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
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
	// heard counts the peers on one that is not in use, if they were looked for.
	heard int
}

// Finding is something amiss. One that is no Fault only costs speed, or may be meant.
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

func (d *Diagnosis) add(fault bool, fix, format string, args ...any) {
	if f := (Finding{fault, fmt.Sprintf(format, args...), fix}); !slices.Contains(d.Findings, f) {
		d.Findings = append(d.Findings, f)
	}
}

// Diagnose tests the path to every peer in sight, both ways, and looks for federations that are stuck.
// Those that run it at the same time are peers to each other.
func Diagnose(ctx context.Context, c Checkup) (*Diagnosis, error) {
	end := time.Now().Add(c.For)
	o, err := Open(ctx, c.Settings, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	defer func() { _ = o.Close() }() // the findings stand either way
	info := o.host.Info()
	d := &Diagnosis{Domain: info.Domain, ReceiveBuffer: info.ReceiveBuffer, Paths: []*Path{}, Findings: []Finding{}}
	d.Adapters, err = adapters(o.node.Config().Addr)
	if err != nil {
		return nil, err
	}
	var scouts sync.WaitGroup
	defer scouts.Wait()
	for i := range d.Adapters {
		if a := &d.Adapters[i]; c.AllAdapters && !a.InUse {
			scouts.Go(func() { a.heard = peersOn(ctx, c.Settings, a) })
		}
	}
	if err := o.core.JoinProbeGroup(); err != nil {
		d.add(true, "Use an adapter that supports multicast.", "%v", err)
	}
	paths := map[uint64]*Path{}
	var s Survey
	for again := true; again; again = time.Now().Before(end) {
		o.node.CallRoll()
		var surveying sync.WaitGroup
		var surveyErr error
		surveying.Go(func() { s, surveyErr = o.Survey(ctx) })
		err := o.probe(ctx, paths)
		surveying.Wait()
		err = cmp.Or(err, surveyErr, bystander.Sleep(ctx, 100*time.Millisecond))
		if err != nil {
			return nil, err
		}
	}
	err = o.probeBeaconGroup(ctx, paths)
	if err != nil {
		return nil, err
	}
	o.probeClosedPorts(ctx, paths)
	scouts.Wait()
	d.judgeBlindness(o.node.Blindness())
	d.judgeStrangers(o.strangers())
	for _, p := range slices.SortedFunc(maps.Values(paths), func(a, b *Path) int { return a.Addr.Compare(b.Addr) }) {
		// One that came at the very end, or left early, may only have lacked time.
		if p.tried && (p.Unicast && p.TCP || o.inSight(p.peer) && time.Since(p.peer.Since) > probePatience) {
			d.judgePath(o, p, &s)
		}
	}
	d.judgeHost(o, len(paths) == 0)
	d.judgeFederations(&s, c.For)
	return d, nil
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
			if prefix, _ := netip.ParsePrefix(addr.String()); prefix.Addr().Is4() && a.Flags&net.FlagUp != 0 {
				list = append(list, Adapter{Name: a.Name, Addr: prefix, MTU: a.MTU, InUse: prefix.Addr() == inUse})
			}
		}
	}
	return list, nil
}

func peersOn(ctx context.Context, settings peer.Settings, a *Adapter) int {
	settings.Interface, settings.Advertise = a.Addr.Addr().String(), a.Addr.Addr().String()
	o, err := Open(ctx, settings, slog.New(slog.DiscardHandler))
	if err != nil {
		return 0 // no peer of these settings could run there either
	}
	defer func() { _ = o.Close() }()
	_ = bystander.Sleep(ctx, probePatience)
	return len(o.node.Peers())
}

func (d *Diagnosis) judgeStrangers(strangers []gossip.Stranger) {
	for _, s := range strangers {
		cause, fix := splitReason(s.Reason())
		d.add(!s.Harmless(), fix, "A peer on %v is ignored: %s.", s.Source.Addr(), cause)
	}
}

func (d *Diagnosis) judgeBlindness(reason string) {
	if reason != "" {
		cause, fix := splitReason(reason)
		d.add(true, fix, "Peers here cannot look for others, and so create no federation: %s.", cause)
	}
}

// splitReason parts one of gossip's reasons into its cause, and its remedy as a sentence.
func splitReason(reason string) (cause, fix string) {
	cause, remedy, hasRemedy := strings.Cut(reason, "; ")
	if !hasRemedy {
		return cause, "Peers look again by themselves once that has changed."
	}
	return cause, strings.ToUpper(remedy[:1]) + remedy[1:] + "."
}

// firewallRules lets in what peers send to each other.
func firewallRules(c gossip.Config) string {
	first := c.BeaconPort
	last := 2*int(c.LastPort) - int(c.FirstPort) + 1
	return fmt.Sprintf("On both hosts, let in UDP and TCP ports %[1]d-%[2]d, and IGMP:\n"+
		"  ufw:       ufw allow %[1]d:%[2]d/udp && ufw allow %[1]d:%[2]d/tcp\n"+
		"  firewalld: firewall-cmd --add-port=%[1]d-%[2]d/udp --add-port=%[1]d-%[2]d/tcp --add-protocol=igmp\n"+
		"  Windows:   netsh advfirewall firewall add rule name=meshrti dir=in action=allow protocol=UDP localport=%[1]d-%[2]d (and again for TCP)",
		first, last)
}

func (d *Diagnosis) judgePath(o *Observer, p *Path, s *Survey) {
	for _, f := range s.Federations {
		if m := find(f.Federates, func(m *Federate) bool { return m.Addr == p.Addr }); m != nil {
			p.Federate = m.Name
		}
	}
	d.Paths = append(d.Paths, p)
	host := p.Addr.Addr()
	rules := firewallRules(o.node.Config())
	if !p.Unicast {
		d.add(true, "If its process is stopped, let it run. "+rules, "Unicast is blocked: the peer at %v is heard, but does not answer.", p.Addr)
		return
	}
	if !p.MulticastTo || !p.MulticastFrom {
		way := "to and from"
		if p.MulticastTo {
			way = "from"
		} else if p.MulticastFrom {
			way = "to"
		}
		d.add(true, "Let 239.192.0.0/14 and 239.255.15.16 pass the firewalls and the switch, which needs an IGMP querier if it snoops.\n"+
			"Until then, set MESHRTI_SEEDS on every host; traffic goes by unicast, once for each receiver.\n"+rules, "Multicast is blocked %s %v.", way, host)
	}
	if !p.TCP {
		d.add(true, rules, "TCP is blocked to %v, so a crash there is noticed only after its grace.", host)
	}
	if p.outOfGroup {
		d.add(true, "Turn on the switch's IGMP querier, or turn off its snooping, and let 239.255.15.16 pass the firewalls.",
			"A newly joined group reaches %v but the beacon group does not, so the switch has probably forgotten its groups.", host)
	}
	if p.TCP && !p.direct {
		d.add(false, "Forward the ports in the kernel without changing their source, or use the host's own network.",
			"A port forwarder or source NAT carries TCP to %v, so a crash there is noticed only after its grace.", host)
	}
	if p.dropsClosedPorts {
		d.add(false, "Have its firewall refuse connections to unused ports of the range, and not drop them.",
			"A firewall at %v ignores connections to closed ports, which can hide a crash there until its grace is over.", host)
	}
	if p.MTU < o.largestPacket() {
		d.add(false, fmt.Sprintf("Peers find that size by themselves. MESHRTI_MTU=%d on every host spares them the search.", max(p.MTU, slices.Min(packetSizes))),
			"Packets of %d bytes do not pass between here and %v; %d do.", o.largestPacket(), host, p.MTU)
	}
}

func (d *Diagnosis) judgeHost(o *Observer, alone bool) {
	var others []string
	for _, a := range d.Adapters {
		if a.heard > 0 {
			d.add(true, fmt.Sprintf("Set MESHRTI_INTERFACE=%v for every federate and tool.", a.Addr.Masked()),
				"Wrong adapter: %s is in use, but there are peers of this domain on %s.", o.host.Info().Interface, a.Name)
			alone = false
		} else if !a.InUse {
			others = append(others, fmt.Sprintf("MESHRTI_INTERFACE=%v for %s", a.Addr.Masked(), a.Name))
		}
	}
	if alone && d.Faults() == 0 {
		problem := "No peer of domain %q was found on %s."
		fix := "Start a federate, or `meshrti doctor` on another host."
		if len(others) > 0 {
			fix += "\nIf this is the wrong adapter, set " + strings.Join(others, ", or ") + ". `meshrti doctor --all-adapters` looks on each."
		}
		if o.node.Config().Addr.IsLoopback() {
			problem += " That adapter is loopback, which reaches no other host."
		} else {
			fix += "\nIf peers are running, multicast may be blocked: `meshrti doctor HOST` tries one by unicast.\n" + firewallRules(o.node.Config())
		}
		d.add(true, fix, problem, d.Domain, o.host.Info().Interface)
	}
	if enough := 2 << 20; d.ReceiveBuffer < enough {
		d.add(false, "On Linux: sysctl -w net.core.rmem_max=8388608 net.core.wmem_max=8388608",
			"Socket buffers hold only %d KiB, which slows large updates and bursts.", d.ReceiveBuffer>>10)
	}
}

// judgeFederations reports the waits that lasted for a good part of the checkup.
func (d *Diagnosis) judgeFederations(s *Survey, length time.Duration) {
	for i, f := range s.Federations {
		if i > 0 && s.Federations[i-1].Name == f.Name {
			d.add(true, "Restart the federates of one of them.", "Two executions are named %q. They began out of each other's sight, and never merge.", f.Name)
		}
		for _, h := range f.Holdups {
			if h.Seconds < length.Seconds()/3 || len(h.Waiters) == 0 {
				continue
			}
			fix := "If that federate hangs, `meshrti evict` removes it. `meshrti top` shows whether it moves on."
			if h.Kind == observe.WaitPause {
				fix = "Run `meshrti resume`."
			}
			d.add(h.Kind != observe.WaitPause && h.Kind != hla.WaitQueue, fix, "In federation %q, %s.", f.Name, h.Text)
		}
	}
}
