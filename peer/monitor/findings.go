package monitor

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// The values of Finding.Fault.
const (
	fault  = true
	advice = false
)

// add adds a finding, unless it is there already. The format and the arguments give its problem.
func (d *Diagnosis) add(isFault bool, fix, format string, args ...any) {
	finding := Finding{Fault: isFault, Problem: fmt.Sprintf(format, args...), Fix: fix}
	if !slices.Contains(d.Findings, finding) {
		d.Findings = append(d.Findings, finding)
	}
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
		d.add(fault, fix, "Peers here cannot look for others, and so create no federation: %s.", cause)
	}
}

// splitReason splits one of gossip's reasons into its cause, and its remedy as a sentence.
func splitReason(reason string) (cause, fix string) {
	cause, remedy, hasRemedy := strings.Cut(reason, "; ")
	if !hasRemedy {
		return cause, "Peers look again by themselves once that has changed."
	}
	return cause, strings.ToUpper(remedy[:1]) + remedy[1:] + "."
}

// firewallRules returns the commands that let in what peers send to each other.
func firewallRules(c gossip.Config) string {
	first := c.BeaconPort
	last := 2*int(c.LastPort) - int(c.FirstPort) + 1
	return fmt.Sprintf("On both hosts, let in UDP and TCP ports %[1]d-%[2]d, and IGMP:\n"+
		"  ufw:       ufw allow %[1]d:%[2]d/udp && ufw allow %[1]d:%[2]d/tcp\n"+
		"  firewalld: firewall-cmd --add-port=%[1]d-%[2]d/udp --add-port=%[1]d-%[2]d/tcp --add-protocol=igmp\n"+
		"  Windows:   netsh advfirewall firewall add rule name=meshrti dir=in action=allow "+
		"protocol=UDP localport=%[1]d-%[2]d (and again for TCP)",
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
		d.add(fault, "If its process is stopped, let it run. "+rules,
			"Unicast is blocked: the peer at %v is heard, but does not answer.", p.Addr)
		return
	}
	if !p.MulticastTo || !p.MulticastFrom {
		way := "to and from"
		if p.MulticastTo {
			way = "from"
		} else if p.MulticastFrom {
			way = "to"
		}
		d.add(fault, "Let 239.192.0.0/14 and 239.255.15.16 pass the firewalls and the switch, "+
			"which needs an IGMP querier if it snoops.\n"+
			"Until then, set MESHRTI_SEEDS on every host; traffic goes by unicast, once for each receiver.\n"+rules,
			"Multicast is blocked %s %v.", way, host)
	}
	if !p.TCP {
		d.add(fault, rules, "TCP is blocked to %v, so a crash there is noticed only after its grace.", host)
	}
	if p.outOfGroup {
		d.add(fault, "Turn on the switch's IGMP querier, or turn off its snooping, and let 239.255.15.16 pass the firewalls.",
			"A newly joined group reaches %v but the beacon group does not, so the switch has probably forgotten its groups.", host)
	}
	if p.TCP && !p.direct {
		d.add(advice, "Forward the ports in the kernel without changing their source, or use the host's own network.",
			"A port forwarder or source NAT carries TCP to %v, so a crash there is noticed only after its grace.", host)
	}
	if p.dropsClosedPorts {
		d.add(advice, "Have its firewall refuse connections to unused ports of the range, and not drop them.",
			"A firewall at %v ignores connections to closed ports, which can hide a crash there until its grace is over.", host)
	}
	if p.MTU < o.largestPacket() {
		mtu := max(p.MTU, slices.Min(packetSizes))
		fix := fmt.Sprintf("Peers find that size by themselves. MESHRTI_MTU=%d on every host spares them the search.", mtu)
		d.add(advice, fix, "Packets of %d bytes do not pass between here and %v; %d do.", o.largestPacket(), host, p.MTU)
	}
}

func (d *Diagnosis) judgeHost(o *Observer, alone bool) {
	var others []string
	for _, a := range d.Adapters {
		if a.heard > 0 {
			d.add(fault, fmt.Sprintf("Set MESHRTI_INTERFACE=%v for every federate and tool.", a.Addr.Masked()),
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
			fix += "\nIf this is the wrong adapter, set " + strings.Join(others, ", or ") +
				". `meshrti doctor --all-adapters` looks on each."
		}
		if o.node.Config().Addr.IsLoopback() {
			problem += " That adapter is loopback, which reaches no other host."
		} else {
			fix += "\nIf peers are running, multicast may be blocked: `meshrti doctor HOST` tries one by unicast.\n" +
				firewallRules(o.node.Config())
		}
		d.add(fault, fix, problem, d.Domain, o.host.Info().Interface)
	}

	const enough = 2 << 20
	if d.ReceiveBuffer < enough {
		d.add(advice, "On Linux: sysctl -w net.core.rmem_max=8388608 net.core.wmem_max=8388608",
			"Socket buffers hold only %d KiB, which slows large updates and bursts.", d.ReceiveBuffer>>10)
	}
}

// judgeFederations reports the waits that lasted for a good part of the checkup.
func (d *Diagnosis) judgeFederations(s *Survey, length time.Duration) {
	for i, f := range s.Federations {
		if i > 0 && s.Federations[i-1].Name == f.Name {
			d.add(fault, "Restart the federates of one of them.",
				"Two executions are named %q. They began out of each other's sight, and never merge.", f.Name)
		}
		for _, h := range f.Holdups {
			if h.Seconds < length.Seconds()/3 || len(h.Waiters) == 0 {
				continue
			}
			fix := "If that federate hangs, `meshrti evict` removes it. `meshrti top` shows whether it moves on."
			if h.Kind == observe.WaitPause {
				fix = "Run `meshrti resume`."
			}
			isFault := h.Kind != observe.WaitPause && h.Kind != hla.WaitQueue
			d.add(isFault, fix, "In federation %q, %s.", f.Name, h.Text)
		}
	}
}
